import { mkdirSync } from "node:fs";
import { findInstallation, Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { encode, encodeArguments, prepare, verify } from "@ffleet/transcode";
import { cpuSeconds, fixed, inTurns } from "../measure.ts";
import { makeLightVideo } from "../media.ts";

/** What the checks of contents add to an encode of about 10 CPU-seconds. */
export default async function contentChecks(rig) {
  const input = await makeLightVideo(rig.path("a.mkv"), 28, "1280x720");
  const tools = new Runner(await findInstallation());
  const plan = await prepare(tools, { input, recipe: resolveRecipe({ preset: "web" }) });
  const [folder, cwd] = [rig.path("out"), rig.path("decoded")];
  for (const path of [folder, cwd]) mkdirSync(path);
  let encoded;
  const whole = await cpuSeconds(async () => (encoded = await encode(tools, plan, { folder, threads: 1 })));

  // Two encodes differ by more than the checks cost, so the source's excerpts are timed beside no encoder.
  const [top] = plan.video.renditions;
  const video = {
    ...plan.video,
    renditions: [{ ...top, encoder: { name: "wrapped_avframe", options: {} } }],
  };
  const args = encodeArguments(
    { ...plan, video, output: { name: "-", muxing: ["-f", "null"] } },
    { threads: 1 },
  );
  const unchecked = Object.create(tools, {
    ffmpeg: { value: () => Promise.reject(new Error("no checks")) },
    ffprobe: { value: (...args) => tools.ffprobe(...args) },
  });
  const cpu = await inTurns(
    {
      decode: () => cpuSeconds(() => tools.ffmpeg(args.slice(0, args.indexOf("-") + 1), { cwd })),
      excerpts: () => cpuSeconds(() => tools.ffmpeg(args, { cwd })),
      counts: () => cpuSeconds(() => verify(unchecked, plan, encoded).catch(() => {})),
      contents: () => cpuSeconds(() => verify(tools, plan, encoded)),
    },
    9,
  );
  const [source, output] = [cpu.excerpts - cpu.decode, cpu.contents - cpu.counts];
  return [
    {
      what: "% of the encode's CPU time",
      value: (100 * (source + output)) / whole,
      atMost: 2,
      detail: `encode ${fixed(whole)} s; the source's excerpts ${fixed(source, 3)} s; the output's ${fixed(output, 3)} s`,
    },
  ];
}
