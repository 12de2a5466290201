import { randomBytes } from "node:crypto";
import { existsSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import { setInterval as every } from "node:timers/promises";
import { hasEnded, type Job, messageOf } from "@ffleet/job";
import { Fleet, type JobHandle } from "@ffleet/sdk";
import type { Settings } from "@ffleet/settings";
import { watchCaller, write } from "./caller.ts";
import { deliver } from "./deliver.ts";
import { disk } from "./disk.ts";
import { locate, runsCommands } from "./locations.ts";
import { Scratch } from "./scratch.ts";
import { NotAJob } from "./translate/not-a-job.ts";
import { respell, type Translation } from "./translate/translate.ts";

/** What ffmpeg exits with after a signal. */
const interrupted = 255;

export interface Ending {
  job: string;
  exitCode: number;
  /** What went wrong, unless ffmpeg has said it. */
  problem?: string;
}

/** Passes on ffmpeg's stderr, with the caller's names for its files, and its progress. */
async function relay(job: JobHandle, { progress, spellings }: Translation, signal: AbortSignal) {
  const progressFd = typeof progress === "string" ? openSync(progress, "w") : progress;
  for await (const { stream, text } of job.log({ signal })) {
    if (stream === "stderr") await write(2, respell(text, spellings));
    else if (progressFd !== undefined) await write(progressFd, text);
  }
}

/** Rejects once the job waits for workers that have gone. A restart of one is given time. */
async function untilDeserted(fleet: Fleet, job: JobHandle, signal: AbortSignal): Promise<void> {
  let misses = 0;
  for await (const _ of every(5000, undefined, { signal })) {
    const isDeserted = async () =>
      !(await fleet.workers()).some(runsCommands) && !(await job.status()).state.match(/running|suspended/);
    misses = (await isDeserted().catch(() => false)) ? misses + 1 : 0;
    if (misses === 3) throw new NotAJob("the workers that offer commands have gone");
  }
}

/** A job that the fleet failed, rather than ffmpeg, has written nothing, so the command can still run here. */
function endingOf({ id, state, error }: Job): Ending {
  if (state === "cancelled")
    return { job: id, exitCode: interrupted, problem: `job ${id} was cancelled, so nothing was written` };
  if (state === "succeeded") return { job: id, exitCode: 0 };
  if (!error) throw new NotAJob(`job ${id} was replayed`);
  if (error.code === "INVALID_COMMAND" && error.exitCode) return { job: id, exitCode: error.exitCode };
  throw new NotAJob(`job ${id} failed with ${error.code}: ${error.message}`);
}

/** Runs a command as a job, and leaves its files where ffmpeg would have. Rejects only if nothing has been written. */
export async function runJob(
  command: Translation,
  settings: Settings,
  scriptPid: number,
  onAdded: (id: string) => Promise<void>,
): Promise<Ending> {
  const fleet = new Fleet();
  const { paths: declared, inputName = "", texts } = command.files;
  const inputs = Object.values(declared);
  const beside = command.folders[0] ?? dirname(inputs[0] ?? join(process.cwd(), "input"));
  const folder = join(beside, `.ffleet-shim-${randomBytes(6).toString("hex")}`);
  const [output, marker] = [join(folder, "output"), join(folder, "README.txt")];
  const paths = [...inputs, ...command.folders, beside];
  const realPath = (path: string) => disk.look(path)?.realPath ?? path;
  const locationOf = locate(paths, await fleet.workers(), settings.FFLEET_ROOTS, realPath);

  const stop = watchCaller(scriptPid, command.readsKeys);
  const scratch = new Scratch(folder, marker);
  let last: Job | undefined;
  try {
    const { [inputName]: input = marker, ...others } = declared;
    const files = Object.entries({ ...others, "ffleet-shim.txt": marker });
    const job = await fleet.add({
      preset: "ffmpeg",
      input: locationOf(input),
      output: locationOf(output),
      options: {
        args: command.args,
        files: Object.fromEntries(files.map(([name, path]) => [name, locationOf(path)])),
        texts,
        // The caller asked for ffmpeg, whose word for success is its exit code.
        verify: false,
      },
      priority: settings.FFLEET_PRIORITY,
      tenant: settings.FFLEET_TENANT,
      groups: ["shim"],
    });
    scratch.holdsJob(job.id);
    await onAdded(job.id);
    try {
      await Promise.race([relay(job, command, stop), untilDeserted(fleet, job, stop)]);
      last = await job.status();
    } catch (error) {
      last = await job.cancel().catch(() => undefined);
      if (!stop.aborted) throw error;
    }
    if (!last || stop.aborted)
      return { job: job.id, exitCode: interrupted, problem: "stopped; nothing was written" };

    const ending = endingOf(last);
    if (ending.exitCode !== 0 || command.commonFolder === undefined) return ending;
    if (!existsSync(output)) throw new NotAJob(`the output of job ${job.id} cannot be seen from here`);
    return await deliver(output, command.commonFolder, command.guarded).then(
      () => ending,
      (error: unknown) => ({ ...ending, exitCode: 1, problem: messageOf(error) }),
    );
  } finally {
    scratch.remove(last !== undefined && hasEnded(last));
  }
}
