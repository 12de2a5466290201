import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { findMedia, fold, isVideoName } from "@ffleet/folders";
import {
  isUrl,
  jobSpec,
  type OperatorPreset,
  type OutputsRequest,
  type Priority,
  type Root,
  type Signatures,
  succeedsInput,
  successorExtension,
  takeSignatures,
  unsign,
  validate,
} from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import { findOutput, isNamedAfter, resolveLinks, urlOf } from "@ffleet/storage";
import { usageError } from "../exit.ts";
import { type FleetCommand } from "../program.ts";
import { tell } from "../terminal/output.ts";
import { Buckets } from "./buckets.ts";
import { readEdit } from "./edit.ts";
import { type BatchRequest, joinLocation, localPath, nameOf, toLocation } from "./locations.ts";
import { type Named, nameOutputs, type Ownership } from "./output-names.ts";
import { type OutputFlags, type Wish, wishesOf } from "./outputs.ts";

export interface BatchFlags extends OutputFlags {
  /** Absent with `replace`. */
  out?: string;
  replace?: boolean;
  edit?: string;
  timeout?: string;
  attempts?: string;
  overwrite?: boolean;
  force?: boolean;
  dryRun?: boolean;
  priority?: Priority;
  tenant?: string;
  group?: string[];
  key?: string;
  once?: boolean;
  after?: string[];
  maxDuration?: string;
  maxBytes?: string;
}

export const batchFlags = (command: FleetCommand) =>
  command
    .argument("<inputs...>", "media files or URLs, or folders to search for media")
    .repeatable(
      "-p, --preset <name>",
      "the kind of output to make, as listed by `ffleet presets`; repeat it for several outputs",
      { isRequired: true },
    )
    .option("-o, --out <folder>", "the folder to write the outputs to")
    .option(
      "--replace",
      "with shrink, in place of --out: replace each input, and keep its original until `ffleet originals purge`",
    )
    .repeatable(
      "--set <option=value>",
      "set a preset option, such as crf=20, or web.crf=20 for the web preset only; repeatable",
    )
    .repeatable(
      "--optional <preset>",
      "do not fail when an input lacks the stream that this preset needs; repeatable",
    )
    .option("--edit <json>", "cut, join and mix each input, as JSON or the path of a file that holds it")
    .option(
      "--timeout <duration>",
      "stop an attempt that runs for longer, such as 90s (default: worked out from the input's duration)",
    )
    .option("--attempts <n>", "how many times to try a job before it fails, at most 100 (default: 3)")
    .option("--max-duration <duration>", "refuse inputs longer than this, such as 30m (default: no limit)")
    .option("--max-bytes <size>", "refuse inputs larger than this, such as 2GB (default: no limit)")
    .option("--overwrite", "replace existing files that were not made from this input with these options")
    .option("--force", "encode again even if the output is up to date")
    .option("--dry-run", "print the plan, the ffmpeg command and what would be removed, and write nothing");

export function outOf({ out }: Pick<BatchFlags, "out">): string | undefined {
  return out === undefined ? undefined : toLocation(out);
}

/** What the flags say of every job, checked before any folder is searched. */
export function checkFlags(flags: BatchFlags, presets: OperatorPreset[]) {
  if ((flags.out === undefined) === !flags.replace)
    throw usageError("expected either --out <folder> or, with shrink, --replace");
  const wishes = wishesOf(flags, presets);
  if (flags.replace && (wishes.length > 1 || !flags.preset.every(succeedsInput)))
    throw usageError(`--replace: expected only the preset shrink, got ${flags.preset.join(", ")}`);
  const { priority, tenant, timeout, overwrite, force, attempts, once, after, maxDuration, maxBytes } = flags;
  const asGiven = { priority, tenant, timeout, overwrite, force, once, after };
  const tries = attempts === undefined ? undefined : Number(attempts);
  const fields = {
    ...asGiven,
    edit: flags.edit === undefined ? undefined : readEdit(flags.edit),
    groups: flags.group,
    attempts: tries,
    limits: (maxDuration ?? maxBytes) === undefined ? undefined : { maxDuration, maxBytes },
  };
  validate(jobSpec, {
    ...takeSignatures(fields).unsigned,
    attempts: Number.isNaN(tries) ? attempts : tries,
    key: flags.key,
    preset: "",
    input: "/i",
    output: "/o",
  });
  return { fields, wishes };
}

/** The outputs of a request, which are named by their presets where there are several. */
function outputFields(outputs: (Wish & { output: string })[]) {
  const [first] = outputs;
  if (first && outputs.length === 1)
    return { preset: first.preset, options: first.options, output: first.output };
  // `wishesOf` has checked each preset's options.
  const named = outputs.map(({ preset, options, output, optional }) => [
    preset,
    { preset, options, output, optional },
  ]);
  return { outputs: Object.fromEntries(named) as OutputsRequest["outputs"] };
}

type Input = Named & { isInFolder: boolean };

/** The storage as this machine sees it: where named roots are, and the buckets. */
interface View {
  roots: Root[];
  buckets: Buckets;
}

const receiptOf = async (path: string) => (await findOutput(path).catch(() => undefined))?.receipt;

/** Undefined if it is no folder. */
async function searchFolder(path: string, out: string | undefined) {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return undefined;
  const except = out && (await resolveLinks(out));
  const files = await findMedia(path, { except, onUnreadable: (problem) => tell(`left out: ${problem}`) });
  // Where outputs land among the inputs, those of an earlier run are not inputs.
  if (except !== (await resolveLinks(path))) return files;
  const inputs = [];
  for (const file of files) if (!(await receiptOf(join(path, file.relative)))) inputs.push(file);
  return inputs;
}

async function search(location: string, out: string | undefined, { roots, buckets }: View) {
  const [path, url] = [localPath(location, roots), urlOf(location, roots)];
  if (path !== undefined) return searchFolder(path, out && localPath(out, roots));
  if (url?.startsWith("s3:")) return buckets.findMedia(url, out && urlOf(out, roots));
  if (!location.endsWith("/")) return undefined;
  const why = url
    ? "a web server cannot list a folder, so give each file's URL"
    : "add its root to FFLEET_ROOTS on this machine";
  throw usageError(`${location} cannot be searched from here: ${why}`);
}

async function expand(location: string, out: string | undefined, view: View): Promise<Input[]> {
  const files = await search(location, out, view);
  if (!files) return [{ input: location, relative: nameOf(location), isInFolder: false }];
  // Largest first, so that the batch does not end with one long job on one core.
  return files
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ relative }) => ({ input: joinLocation(location, relative), relative, isInFolder: true }));
}

function ownershipIn(out: string, inputs: Input[], isFolder: boolean, { roots, buckets }: View): Ownership {
  const resolve = (location: string) => localPath(location, roots) ?? urlOf(location, roots);
  const inputFiles = new Set(inputs.map(({ input }) => resolve(input)));
  // Most names of a batch are free, which one listing of their folder shows for them all.
  const listings = new Map<string, Promise<Set<string>>>();
  async function localReceipt(path: string) {
    const folder = dirname(path);
    const list = async () => new Set((await readdir(folder).catch(() => [])).map(fold));
    const listing = listings.get(folder) ?? list();
    listings.set(folder, listing);
    return (await listing).has(fold(basename(path))) ? receiptOf(path) : undefined;
  }
  return async (relativeOutput, input) => {
    const file = resolve(joinLocation(out, relativeOutput));
    if (file === undefined) return "none";
    if (inputFiles.has(file)) return "other";
    const receipt = await (isUrl(file) ? buckets.findReceipt(file, isFolder) : localReceipt(file));
    return receipt ? (isNamedAfter(receipt, input) ? "own" : "other") : "none";
  };
}

export interface Batching {
  settings: Settings;
  /** Where named roots are on this machine. */
  roots?: Root[];
  presets: OperatorPreset[];
  only?: Set<string>;
}

/** A job for each file among the arguments, or for `only` those. */
export async function toRequests(
  args: string[],
  flags: BatchFlags,
  { settings, roots = settings.FFLEET_ROOTS, presets, only }: Batching,
): Promise<BatchRequest[]> {
  const { fields, wishes } = checkFlags(flags, presets);
  const out = outOf(flags);
  const outPath = out && localPath(out, roots);
  if (outPath && (await stat(outPath).catch(() => undefined))?.isDirectory() === false) {
    throw usageError(`--out: expected a folder, got the file ${outPath}`);
  }

  if (out && urlOf(out, roots)?.startsWith("https:"))
    throw usageError(
      `--out: ${out} is on a web server, and ffleet cannot write to one; use a folder or an s3:// URL`,
    );

  const view = { roots, buckets: new Buckets(settings) };
  const byLocation = new Map<string, Input>();
  const signatures: Signatures = {};
  for (const argument of args) {
    for (const file of await expand(unsign(toLocation(argument), signatures), out, view))
      if (!byLocation.has(file.input)) byLocation.set(file.input, file);
  }
  const wantsVideo = flags.preset.every(succeedsInput);
  const inputs = [...byLocation.values()].filter(
    ({ input, isInFolder }) => !(wantsVideo && isInFolder) || isVideoName(input),
  );
  if (inputs.length === 0 && !only) throw usageError(`no media files in ${args.join(", ")}`);

  const named = await Promise.all(
    wishes.map(async (wish) => ({
      wish,
      names: out
        ? await nameOutputs(
            inputs,
            (input) => successorExtension(wish, input) ?? wish.suffix,
            ownershipIn(out, inputs, wish.isFolder, view),
          )
        : inputs.map(({ input }) => input),
    })),
  );
  const requests = inputs.map(({ input, relative, isInFolder }, index) => ({
    ...fields,
    input: input + (signatures[input] ?? ""),
    ...(out
      ? outputFields(
          named.map(({ wish, names }) => ({ ...wish, output: joinLocation(out, names[index] ?? relative) })),
        )
      : ({ preset: "shrink", options: wishes[0]?.options, replace: true } as const)),
    key:
      flags.key && (isInFolder || inputs.length > 1 ? `${flags.key}:${named[0]?.names[index]}` : flags.key),
  }));
  return requests.filter(({ input }) => only?.has(input) ?? true);
}
