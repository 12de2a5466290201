import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Run, Tools } from "@ffleet/ffmpeg";
import { type Command, FleetError, hasCode, outputFolder } from "@ffleet/job";
import {
  CommandLog,
  type CommandPlan,
  commandArguments,
  damageBesideJoins,
  explainFailure,
  Ledger,
  mappingCommand,
  noFacts,
  planCommand,
  StreamMapping,
} from "@ffleet/media";
import bytes from "bytes";
import type { Encoded, EncodeOptions } from "../encode/pass.ts";
import { type Entry, layOut, writtenIn } from "./folder.ts";

/** What even an empty file takes of a disk. */
const leastFileBytes = 4096;

function assertWithin(files: Entry[], most: number): void {
  if (files.reduce((total, file) => total + Math.max(file.bytes, leastFileBytes), 0) <= most) return;
  throw new FleetError(
    "INVALID_COMMAND",
    `the command wrote more than ${bytes(most)} (FFLEET_COMMAND_OUTPUT)`,
  );
}

/** Aborts once a folder has grown beyond a size. The more files there are to measure, the less often it looks. */
async function watchSize(folder: string, most: number, stop: AbortController): Promise<void> {
  try {
    for (let tookMs = 0; ; ) {
      await sleep(100 + 10 * tookMs, undefined, { signal: stop.signal });
      const began = performance.now();
      assertWithin(await writtenIn(folder), most);
      tookMs = Math.min(performance.now() - began, 200);
    }
  } catch (error) {
    stop.abort(error);
  }
}

/** Throws unless a job's own command has written its output, and nothing that would be lost. */
function checkWritten(plan: CommandPlan, files: Entry[], run: Run, missing: string | undefined): void {
  const ended = { ...run, exitCode: 0 };
  const { verify } = plan.command;
  // ffmpeg passes over a file of a list or a playlist that it cannot open.
  if (missing && verify) throw explainFailure(plan, new FleetError("FFMPEG_FAILED", missing, ended), missing);
  const isFolder = plan.output.name === outputFolder;
  const stray = files.find(({ name }) => !isFolder && `${outputFolder}/${name}` !== plan.output.name);
  if (stray) {
    const message = `the command wrote ${JSON.stringify(stray.name)} beside its output. For several files, write {output}/name`;
    throw new FleetError("INVALID_COMMAND", message, ended);
  }
  if (verify ? !files.some((file) => file.bytes > 0) : !isFolder && files.length === 0)
    throw new FleetError("INVALID_COMMAND", "the command wrote nothing to {output}", ended);
}

const explained = (plan: CommandPlan, error: unknown, missing?: string) =>
  error instanceof FleetError && error.code === "FFMPEG_FAILED"
    ? explainFailure(plan, error, missing)
    : error;

/** Runs a command in a folder of its own. One that came with its job is confined, and limited in what it writes. */
export async function runCommand(tools: Tools, plan: CommandPlan, options: EncodeOptions): Promise<Encoded> {
  const cwd = await mkdtemp(join(options.folder, "command-"));
  const written = join(cwd, outputFolder);
  const files = await layOut(tools, plan, cwd);
  const limit = plan.command.operator ? undefined : tools.installation.commands?.maxBytes;
  const log = new CommandLog(plan);
  const stop = new AbortController();
  if (limit !== undefined) void watchSize(written, limit, stop);
  let done = 0;
  const run = await tools
    .ffmpeg(commandArguments(plan, options.threads), {
      cwd,
      signal: stop.signal,
      foreign: plan.command.operator ? undefined : { files, writable: outputFolder, onLog: options.onLog },
      onStderr: (line) => log.add(line),
      onProgress({ seconds }) {
        done = Math.max(done, Math.min(1, seconds / (log.seconds || Infinity)));
        options.onProgress?.(done);
      },
    })
    .catch((error: unknown) => Promise.reject(explained(plan, error, log.missing)))
    .finally(() => stop.abort());
  const made = await writtenIn(written);
  if (limit !== undefined) {
    assertWithin(made, limit);
    checkWritten(plan, made, run, log.missing);
  }
  return { path: join(cwd, plan.output.name), damage: damageBesideJoins(log.damage, plan.source.facts) };
}

/** Asks ffmpeg which streams an operator's arguments take. What they write meanwhile lies inside `folder`. */
export async function mapStreams(tools: Tools, plan: CommandPlan, folder: string): Promise<StreamMapping> {
  const mapping = new StreamMapping();
  const cwd = await mkdtemp(join(folder, "mapping-"));
  try {
    await layOut(tools, plan, cwd);
    await tools.ffmpeg(mappingCommand(plan), { cwd, onStderr: (line) => mapping.add(line) });
  } catch (error) {
    // So short a run may leave an encoder without a frame, by when ffmpeg has answered.
    if (!hasCode(error, "FFMPEG_FAILED") || mapping.used.size === 0) throw explained(plan, error);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
  return mapping;
}

/** Runs an operator's command as a job would, on a sample that `opening` opens in place of its input. */
export async function tryCommand(
  tools: Tools,
  command: Command,
  { opening, folder }: { opening: string[]; folder: string },
): Promise<void> {
  const source = { path: "sample", facts: noFacts };
  const plan = planCommand({ source, abilities: tools.installation, ledger: new Ledger(noFacts) }, command);
  // The sample is no file, so a filter cannot open it.
  if (Object.values(plan.reads).includes(source.path)) return;
  await layOut(tools, plan, folder);
  await tools.ffmpeg(commandArguments(plan, 1, opening), { cwd: folder });
}
