import type { ErrorCode } from "@ffleet/job";
import { sha256 } from "@ffleet/storage";
import type { ParsedName } from "../names/parse.ts";
import type { ConversionOptions } from "../types.ts";

/** A file as it is now. */
export interface SourceFile {
  /** Its real path. */
  source: string;
  bytes: number;
  modified: number;
  /** Its change time, which shows an edit that kept the modification time. The entries of 0.1.0 lack it. */
  changed?: number;
}

/** What a probe says must be done before a browser can play a file. */
export type Assessment = { seconds?: number } & (
  | { need: "nothing" }
  | { need: "remux" | "transcode"; estimatedBytes: number }
  | { need: "impossible"; code: ErrorCode; reason: string }
);

/** What the library remembers of one version of one file. */
export interface Entry extends SourceFile {
  id: string;
  name: Omit<ParsedName, "path">;
  /** A hash of a few of its blocks, by which it is known again under another name. */
  fingerprint: string;
  /** The fingerprint by which viewers know it, where it has been shrunk: that of its original. */
  knownAs?: string;
  options: ConversionOptions;
  verdict: Assessment;
  /** Names its jobs and its stream. It outlasts a change of the file's times. The entries of 0.1.0 lack it. */
  version?: string;
  /** From the output folder. Whatever is there was made from this version, unless it is what `replaces` tells of. */
  output?: string;
  /** The `addedAt` of an earlier version's MP4, which stays at `output` until the new one is verified. */
  replaces?: number;
  /** In place of `output`, the MP4 of an earlier version, where this one needs none or cannot be read. */
  spare?: string;
  /** The last scan did not find it, or left it out. */
  isLeftOut?: boolean;
  /** It is left out because the last scan did not find it. */
  isAway?: boolean;
  /** Someone asked to play it, which overrules a scan's reasons to leave it out. */
  isWanted?: boolean;
}

export function idOf(source: string): string {
  return sha256(source).slice(0, 20);
}

export function newVersion({ bytes, modified, changed }: SourceFile): string {
  return sha256([bytes, modified, ...(changed === undefined ? [] : [changed])].join(" ")).slice(0, 8);
}

export function versionOf(entry: Entry): string {
  return entry.version ?? newVersion({ ...entry, changed: undefined });
}

/** The name in the output folder that an entry holds. */
export function nameOf({ output, spare }: Entry): string | undefined {
  return output ?? spare;
}

export function needsOutput({ verdict }: Entry): boolean {
  return verdict.need === "remux" || verdict.need === "transcode";
}

/** Whether its picture is to be encoded in segments, which can be watched in any order meanwhile. */
export function hasSegments({ verdict, options }: Entry): boolean {
  return verdict.need === "transcode" && verdict.seconds !== undefined && options.codec !== "av1";
}

/** The options of the job that makes its MP4 from the source. */
export function convertOptions(entry: Entry): ConversionOptions & { seekable?: boolean } {
  const { chunkSeconds, ...others } = entry.options;
  return hasSegments(entry)
    ? { ...others, ...(chunkSeconds && { chunkSeconds }), seekable: true }
    : entry.options;
}

/** Whether the file has the size and the modification time that it had. */
export function isOf(
  entry: SourceFile | undefined,
  { bytes, modified }: Omit<SourceFile, "source">,
): boolean {
  return entry?.bytes === bytes && entry.modified === modified;
}

/** Whether nothing has happened to the file, as far as both tell. */
export function isUntouched(entry: Entry, sourceFile: SourceFile): boolean {
  const { changed = sourceFile.changed } = entry;
  return isOf(entry, sourceFile) && changed === (sourceFile.changed ?? changed);
}
