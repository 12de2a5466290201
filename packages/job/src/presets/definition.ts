import type * as z from "zod";
import type { OutputFacts } from "../shown/result.ts";

/** A file with this extension, or a folder in which players open this file. */
export type OutputForm = { extension: string } | { index: string };

/** The half of a preset that producers need. Its plan, encode and check are in `@ffleet/transcode`. */
export interface PresetDefinition<
  Schema extends z.ZodObject = z.ZodObject,
  Fact extends keyof OutputFacts = keyof OutputFacts,
> {
  description: string;
  options: Schema;
  /** The options that may hold a location to read, by path: `cover`, `watermark.image`, `subtitles.*.file`. */
  inputs?: Record<string, "file" | "folder">;
  /**
   * Its options, resolved or not, without those that only label an output or add a track. A job that changes no others
   * can copy the streams of the output that it replaces.
   */
  withoutLabels?: (options: Record<string, unknown>) => object;
  /** What a player gets of it. */
  plays?: "sound" | "video";
  /** It is a picture of the sound. In a job that makes sound and no video, it shows that sound instead of the input's. */
  drawsSound?: boolean;
  /** Its output is the input itself or a command's, to which a job's `edit` cannot apply. */
  refusesEdit?: boolean;
  makes(options: z.output<Schema>): OutputForm;
  /**
   * For a preset whose output is the input in another form, and may replace it: the extension that the output has for
   * an input. Its job has no other output, and may end by keeping the input as it is.
   */
  succeeds?(options: z.output<Schema>, input: string): string;
  /** The ffmpeg encoders that a host must have, should no stream be fit to copy. */
  encoders(options: z.output<Schema>): string[];
  /** The filters that every job of it runs. */
  filters: string[];
  /** By the kind of input that calls for them, the filters that only some of its jobs run. */
  filtersFor?: Record<string, string[]>;
  /** The facts that its result always has. */
  facts: Fact[];
}

export function definePreset<Schema extends z.ZodObject, Fact extends keyof OutputFacts = never>(
  definition: PresetDefinition<Schema, Fact>,
): PresetDefinition<Schema, Fact> {
  return definition;
}
