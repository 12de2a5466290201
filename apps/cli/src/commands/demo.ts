import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import type { Job } from "@ffleet/job";
import type { Fleet } from "@ffleet/sdk";
import type { Settings } from "@ffleet/settings";
import { enqueue } from "../batch/enqueue.ts";
import { follow } from "../batch/follow.ts";
import { withPrivateFleet } from "../private-fleet.ts";
import { type Invocation, program } from "../program.ts";
import { tell } from "../terminal/output.ts";
import { shellLine } from "../terminal/text.ts";

const source = (filter: string) => ["-f", "lavfi", "-i", filter];
const video = (picture: string) => [
  ...source(picture),
  ...source("sine=f=330:b=2"),
  "-shortest",
  "-c:v",
  "mpeg4",
  "-q:v",
  "6",
];

const samples = {
  "holiday.avi": video("testsrc2=s=960x540:r=25:d=24"),
  "birthday.avi": video("testsrc2=s=960x540:r=25:d=20,hue=h=120"),
  "interview.wav": source("sine=f=220:b=4:d=20,tremolo=f=3,volume=0.3"),
  "upload.avi": video("testsrc2=s=960x540:r=25:d=8,hue=h=240"),
};

async function makeSamples(settings: Settings, folder: string): Promise<void> {
  const { findInstallation, Runner } = await import("@ffleet/ffmpeg");
  const installation = await findInstallation({
    ffmpeg: settings.FFMPEG_PATH,
    ffprobe: settings.FFPROBE_PATH,
  });
  await mkdir(folder, { recursive: true });
  await Promise.all(
    Object.entries(samples).map(async ([name, args]) => {
      // It is from an earlier demo, or the user's own.
      if (existsSync(join(folder, name))) return;
      const draft = `.ffleet-${name}`;
      await new Runner(installation).ffmpeg(["-v", "error", "-y", ...args, draft], { cwd: folder });
      await rename(join(folder, draft), join(folder, name));
    }),
  );
}

/** Tells what the scheduler does as it happens. */
function narrator(): (job: Job) => string | undefined {
  const states = new Map<string, string>();
  return ({ id, state, input, priority, progress }) => {
    const before = states.get(id);
    states.set(id, state);
    const name = input.split("/").at(-1);
    if (state === before) return undefined;
    if (state === "running" && priority === "urgent")
      return `${name} is urgent, and starts at once on a full fleet`;
    if (state === "suspended") return `${name} is suspended at ${Math.floor(progress * 100)}% to make room`;
    return state === "running" && before === "suspended" ? `${name} resumes where it was` : undefined;
  };
}

async function showPreemption(
  fleet: Fleet,
  folder: string,
  { output }: Invocation,
  signal: AbortSignal,
): Promise<number> {
  const job = (name: string, made: string) => ({
    input: join(folder, "clips", name),
    output: join(folder, "out", made),
    overwrite: "own" as const,
    force: true,
  });
  const { ids } = await enqueue(fleet, [
    { ...job("holiday.avi", "holiday.mp4"), preset: "web", priority: "background" },
    { ...job("birthday.avi", "birthday.mp4"), preset: "web", priority: "background" },
    { ...job("interview.wav", "interview.m4a"), preset: "podcast", priority: "background" },
    { ...job("upload.avi", "upload.mp4"), preset: "web", priority: "background" },
  ]);
  const narrate = narrator();
  let latecomer = ids.at(-1);
  const onUpdate = (job: Job) => {
    if (latecomer && job.progress > 0.1) {
      fleet
        .job(latecomer)
        .promote("urgent")
        .catch(() => {});
      latecomer = undefined;
    }
    return narrate(job);
  };
  return follow(fleet, ids, { output, signal, withId: false, onUpdate });
}

program
  .command("demo")
  .description("make sample clips, queue them, and show an urgent job overtaking them")
  .argument("[folder]", "where the clips and outputs go (default: ffleet-demo)")
  .run(async (invocation) => {
    const { args, settings } = invocation;
    const folder = resolve(args[0] ?? "ffleet-demo");
    const shown = (name: string) => relative(".", join(folder, name));
    tell(`Making sample clips in ${shown("clips")} ...`);
    await makeSamples(settings, join(folder, "clips"));

    // Two jobs at a time make a backlog on any machine.
    const { count } = await (await import("@ffleet/host")).detectCores();
    const small = {
      ...settings,
      FFLEET_ROOTS: [{ path: "/" }],
      FFLEET_CORES: Math.min(2, settings.FFLEET_CORES ?? count),
    };
    const exitCode = await withPrivateFleet(small, join(folder, "out"), (fleet, signal) =>
      showPreemption(fleet, folder, invocation, signal),
    );
    if (exitCode !== 0) return exitCode;
    const ffleet = process.env.npm_lifecycle_event === "start" ? "npm start --" : "ffleet";
    tell(
      "",
      `The outputs are in ${shown("out")}. Next:`,
      `  ${ffleet} ${shellLine(["run", shown("clips"), "--preset", "audio", "--out", shown("audio")])}`,
      `  ${ffleet} up        # start a fleet for this folder, which keeps running`,
      `  ${ffleet} --help`,
    );
    return exitCode;
  });
