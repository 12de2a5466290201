import { join } from "node:path";
import { ownHeight } from "@ffleet/job";
import type { Job, PresetOptions, Priority } from "@ffleet/sdk";
import { type Roots, sha256 } from "@ffleet/storage";
import { convertOptions, type Entry, versionOf } from "../catalog/entry.ts";
import type { LibraryContext } from "../context.ts";

/** Hidden, so that a media server which reads the output folder sees only MP4s. */
export const streamsFolder = ".streams";

export function streamFolderOf(entry: Entry): string {
  return `${entry.id}-${versionOf(entry)}`;
}

export function streamPath({ out }: LibraryContext, entry: Entry): string {
  return join(out, streamsFolder, streamFolderOf(entry));
}

export function fileGroup({ group }: LibraryContext, id: string): string {
  return `${group}/file/${id}`;
}

export function seriesGroup({ group }: LibraryContext, series: string): string {
  return `${group}/series/${series.slice(0, 100)}`;
}

/** The keys of all jobs for this version of a file begin so. */
export function keyPrefix({ group }: LibraryContext, entry: Entry): string {
  return `${group}/${streamFolderOf(entry)}/${sha256(entry.output ?? "").slice(0, 8)}/`;
}

/** With it, no two processes queue one conversion twice. */
export function keyOf(context: LibraryContext, entry: Entry): string {
  return `${keyPrefix(context, entry)}convert`;
}

/** The id of the file that one of the library's jobs is for. */
export function fileOf({ meta }: Job): string {
  return String(meta.file);
}

/** Whether a job is still making a stream, which is then its first output. */
export function isStreaming({ preset, results }: Job): boolean {
  return preset === "hls" && !results?.stream;
}

function commonFields(context: LibraryContext, roots: Roots, entry: Entry, priority: Priority) {
  const { series, title } = entry.name;
  return {
    input: roots.locationOf(entry.source),
    overwrite: entry.replaces === undefined ? false : ("own" as const),
    priority,
    groups: [context.group, fileGroup(context, entry.id), ...(series ? [seriesGroup(context, series)] : [])],
    meta: { file: entry.id, title, tier: priority },
  };
}

function mp4Of({ out }: LibraryContext, roots: Roots, { output = "" }: Entry, options: PresetOptions<"web">) {
  return { preset: "web" as const, output: roots.locationOf(join(out, output)), options };
}

export function convertRequest(context: LibraryContext, roots: Roots, entry: Entry, priority: Priority) {
  return {
    ...commonFields(context, roots, entry, priority),
    ...mp4Of(context, roots, entry, convertOptions(entry)),
    key: keyOf(context, entry),
  };
}

/** The job that `play` puts in that one's place. Its outputs have the same options, so the picture is encoded once. */
export function playRequest(context: LibraryContext, roots: Roots, entry: Entry) {
  const { seekable: _, ...options } = convertOptions(entry);
  const stream = {
    preset: "hls" as const,
    output: roots.locationOf(streamPath(context, entry)),
    options: { ...options, heights: [ownHeight], progressive: true },
  };
  return {
    ...commonFields(context, roots, entry, "urgent"),
    outputs: { stream, mp4: mp4Of(context, roots, entry, options) },
    key: `${keyPrefix(context, entry)}stream`,
  };
}
