import { stat } from "node:fs/promises";
import { join } from "node:path";
import { findMedia } from "@ffleet/folders";
import {
  extensionFor,
  isUrl,
  type JobRequest,
  jobSpec,
  mapInputs,
  type OperatorPreset,
  type Priority,
  type Root,
  resolveRecipe,
  validate,
} from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import { madeFrom, resolveLinks, urlOf } from "@ffleet/storage";
import type { Command } from "commander";
import { usageError } from "../exit.ts";
import { repeatable } from "../invocation.ts";
import { tell } from "../terminal/output.ts";
import { Buckets } from "./buckets.ts";
import { type Named, nameOutputs, type Ownership } from "./output-names.ts";
import { joinLocation, localPath, nameOf, toLocation } from "./places.ts";
import { parseSets } from "./set-options.ts";

export interface BatchFlags {
  preset: string;
  out: string;
  set?: string[];
  timeout?: string;
  attempts?: string;
  overwrite?: boolean;
  force?: boolean;
  dryRun?: boolean;
  priority?: Priority;
  tenant?: string;
  group?: string[];
  key?: string;
}

export function withBatchFlags(command: Command): Command {
  return command
    .argument("<inputs...>", "files, or folders to search for media")
    .requiredOption("-p, --preset <name>", "what to make; `ffleet presets` lists them")
    .requiredOption("-o, --out <folder>", "where the outputs go")
    .addOption(repeatable("--set <option=value>", "a preset option; repeatable"))
    .option("--timeout <duration>", "running time allowed per attempt (default: from the media's length)")
    .option("--attempts <n>", "tries before a job is a dead letter (default: 3)")
    .option("--overwrite", "replace other files at the outputs")
    .option("--force", "make outputs again that would be skipped")
    .option("--dry-run", "print the plan, the ffmpeg command and what would be removed, and write nothing");
}

/** What the flags say of every job, checked before any folder is searched. */
export function checkFlags(flags: BatchFlags, presets: OperatorPreset[]) {
  const given = { preset: flags.preset, options: parseSets(flags.preset, flags.set ?? []) };
  const { options } = mapInputs(given, ({ location }) => toLocation(location));
  const { preset, priority, tenant, group: groups, timeout, overwrite, force, attempts } = flags;
  const extension = extensionFor(resolveRecipe({ preset, options }, presets));
  const tries = attempts === undefined ? undefined : Number(attempts);
  const fields = { preset, options, priority, tenant, groups, timeout, overwrite, force, attempts: tries };
  validate(jobSpec, {
    ...fields,
    attempts: Number.isNaN(tries) ? attempts : tries,
    key: flags.key,
    input: "/i",
    output: "/o",
  });
  return { fields, extension };
}

type Input = Named & { isInFolder: boolean };

/** Where named roots are, as seen from this machine. */
interface Places {
  roots: Root[];
  buckets: Buckets;
}

/** Undefined if it is no folder. */
async function searchFolder(path: string, out: string | undefined) {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return undefined;
  const except = out && (await resolveLinks(out));
  const files = await findMedia(path, { except, onUnreadable: (problem) => tell(`left out: ${problem}`) });
  // Where outputs land among the inputs, those of an earlier run are not inputs.
  if (except !== (await resolveLinks(path))) return files;
  const inputs = [];
  for (const file of files) if (!(await madeFrom(join(path, file.relative)))) inputs.push(file);
  return inputs;
}

async function search(location: string, out: string, { roots, buckets }: Places) {
  const [path, url] = [localPath(location, roots), urlOf(location, roots)];
  if (path !== undefined) return searchFolder(path, localPath(out, roots));
  if (url?.startsWith("s3:")) return buckets.findMedia(url, urlOf(out, roots));
  if (!location.endsWith("/")) return undefined;
  const why = url ? "a web server has no listing, so name its files" : "name that root in FFLEET_ROOTS";
  throw usageError(`${location} cannot be searched from here: ${why}`);
}

async function expand(argument: string, out: string, places: Places): Promise<Input[]> {
  const location = toLocation(argument);
  const files = await search(location, out, places);
  if (!files) return [{ input: location, relative: nameOf(location), isInFolder: false }];
  // Largest first, so that the batch does not end with one long job on one core.
  return files
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ relative }) => ({ input: joinLocation(location, relative), relative, isInFolder: true }));
}

function ownershipIn(out: string, inputs: Input[], isFolder: boolean, { roots, buckets }: Places): Ownership {
  const placeOf = (location: string) => localPath(location, roots) ?? urlOf(location, roots);
  const inputPlaces = new Set(inputs.map(({ input }) => placeOf(input)));
  return async (relativeOutput, input) => {
    const place = placeOf(joinLocation(out, relativeOutput));
    if (place === undefined) return "none";
    if (inputPlaces.has(place)) return "other";
    const isFrom = await (isUrl(place) ? buckets.madeFrom(place, isFolder) : madeFrom(place));
    return isFrom ? (isFrom(input) ? "own" : "other") : "none";
  };
}

/** A job for each file among the arguments, or for `only` those. `roots` tell where named roots are on this machine. */
export async function toRequests(
  args: string[],
  flags: BatchFlags,
  {
    settings,
    roots = settings.FFLEET_ROOTS,
    presets,
    only,
  }: { settings: Settings; roots?: Root[]; presets: OperatorPreset[]; only?: Set<string> },
): Promise<JobRequest<string>[]> {
  const { fields, extension } = checkFlags(flags, presets);
  const out = toLocation(flags.out);
  const outPath = localPath(out, roots);
  if (outPath && (await stat(outPath).catch(() => undefined))?.isDirectory() === false) {
    throw usageError(`--out: expected a folder, got the file ${outPath}`);
  }

  if (urlOf(out, roots)?.startsWith("https:"))
    throw usageError(`--out: ${out} is on a web server, which is only read`);

  const places = { roots, buckets: new Buckets(settings) };
  const byLocation = new Map<string, Input>();
  for (const argument of args) {
    for (const file of await expand(argument, out, places))
      if (!byLocation.has(file.input)) byLocation.set(file.input, file);
  }
  const inputs = [...byLocation.values()];
  if (inputs.length === 0 && !only) throw usageError(`no media files in ${args.join(", ")}`);

  const names = await nameOutputs(inputs, extension, ownershipIn(out, inputs, extension === "", places));
  const requests = inputs.map(({ input, relative, isInFolder }, index) => ({
    ...fields,
    input,
    output: joinLocation(out, names[index] ?? relative),
    key: flags.key && (isInFolder || inputs.length > 1 ? `${flags.key}:${names[index]}` : flags.key),
  }));
  return requests.filter(({ input }) => only?.has(input) ?? true);
}
