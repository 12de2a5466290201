import type { Tools } from "@ffleet/ffmpeg";
import type { OutputFacts } from "@ffleet/job";
import type { MediaFacts, Plan, PlanContext, Source } from "@ffleet/media";
import type { Encoded, EncodeOptions } from "../encode/pass.ts";

/** An output that is there already, and its result. */
export interface Earlier {
  /** A file is only to be read. A folder is a copy in the staging folder. */
  path: string;
  facts: OutputFacts;
}

/** Gives a folder for trial encodes, which its owner removes. */
export type Scratch = () => Promise<string>;

/** What a preset reads its files for. */
export interface Purpose {
  source: Source;
  /** The plan serves only to encode parts, so files that do not shape them can be left unread. */
  isForParts: boolean;
}

/**
 * The half of a preset that workers need; its options are in `@ffleet/job`. In the options that it is given, each
 * location to read has become a path on this host.
 */
export interface Preset<Options = unknown, P extends Plan = Plan, Files = unknown> {
  /** Takes the place of the usual probe, where its output is the job's only one. */
  probe?(tools: Tools, path: string, options: Options): Promise<MediaFacts>;
  /** Learns more of the source than every probe does. A job's facts are learnt once, and stored. */
  sample?(tools: Tools, source: Source, options: Options): Promise<MediaFacts>;
  /** The same by trial encodes, for an output that is its job's only one. */
  search?(tools: Tools, source: Source, options: Options, scratch: Scratch): Promise<MediaFacts>;
  /** Reads the files that its options name, and what no probe tells of the source, for `plan`. */
  read?(tools: Tools, options: Options, purpose: Purpose): Promise<Files>;
  /** Pure. Throws NO_USABLE_STREAM where the source lacks what it needs. */
  plan(context: PlanContext, options: Options, files: Files | undefined): P;
  /**
   * The arguments of its main ffmpeg command. That runs inside the staging folder and writes relative names, so no
   * character of that path can be taken for a pattern.
   */
  command(plan: P, threads: number): string[];
  /** Makes the output from the source or, where its plans have `chunkSeconds`, from a plan's `parts`. */
  encode(tools: Tools, plan: P, options: EncodeOptions): Promise<Encoded>;
  /** Copies the streams of an output that differs only in what `withoutLabels` leaves out, and gives it this plan's. */
  relabel?(tools: Tools, plan: P, earlier: Earlier, options: EncodeOptions): Promise<Encoded>;
  /** Makes the output of what a decode has written for its plan's tap. */
  finish?(tools: Tools, plan: P, tapped: Encoded, options: EncodeOptions): Promise<Encoded>;
  /** Throws INPUT_TRUNCATED or VERIFY_FAILED unless the output is right. */
  verify(tools: Tools, plan: P, encoded: Encoded): Promise<OutputFacts>;
}
