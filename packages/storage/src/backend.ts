import type { Result, Root } from "@ffleet/job";
import type { Destination } from "./destination.ts";
import type { HashedOutput } from "./hashed-output.ts";
import type { Intent } from "./intent.ts";
import type { Signature } from "./remote/origin.ts";
import type { ResolvedLocation } from "./resolved-location.ts";
import type { Source } from "./source.ts";

/** How a job opens a file that may be remote. */
export interface Opening {
  signature?: Signature;
  /** The file is open until this aborts, which also ends each wait for its server, and its hashing. */
  signal: AbortSignal;
  /** Is told of a read that failed, which to ffmpeg looks like the file's end. */
  onFailure?: (error: Error) => void;
}

/** One kind of storage. Each method refuses a location outside the roots. */
export interface Backend {
  openSource(location: string, opening: Opening): Promise<Source>;
  openFolderSource(location: string): Promise<Source>;
  /** Checks the location at once, and takes the rest of the intent when the sources are open. */
  resolveOutput(location: string): Promise<(intent: Omit<Intent, "location" | "path">) => Destination>;
  /** Where a location leads, whether or not anything is there. */
  resolve(location: string, use: "read" | "write"): Promise<ResolvedLocation>;
  /** Removes an output if its receipt vouches for it and has this hash. Returns whether it did. */
  removeOutput(location: string, sha256: string): Promise<boolean>;
  /** Removes what a holder or a job left beside an output, by the name under which it was noted. */
  removeStaging(output: string, name: string): Promise<void>;
}

/** Watches a root for an outage. */
export interface Watch {
  /** As the operator wrote it. */
  readonly root: Root;
  /** The root, in words. */
  readonly label: string;
  /** A folder on the local disk that fills when jobs write to the root. */
  readonly disk: string;
  /** It was mounted so, and just holds inputs. */
  readonly isReadOnly?: boolean;
  /** What is wrong with the root, if anything. */
  check(): Promise<string | undefined>;
  /** Has the next check look for itself, where it would trust an earlier one. */
  doubt?(): void;
}

/** A job, as one that moves files to and from a store. */
export interface Mover {
  readonly isUrgent: boolean;
  /** Runs a slow move of bytes, for which the job needs no core. The signal aborts when the job is stopped. */
  transfer<T>(move: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

/** Runs the brief last step of publishing, if the holder still may, and keeps other publishers away meanwhile. */
export type Guard = (commit: () => Promise<Result>) => Promise<Result>;

/** What a job has on the disk where its output is staged. */
export interface Footprint {
  /** The size of each, by its name. */
  checkpoints: Map<string, number>;
  /** In the staging folders of the job and its tasks. */
  stagedBytes: number;
}

/** One holder's way to an output. */
export interface Stage {
  readonly name: string;
  readonly checkpoints: Checkpoints;
  /** Leaves earlier holders nothing to publish. */
  fence(): Promise<void>;
  /** Makes the local folder in which ffmpeg writes. */
  open(): Promise<string>;
  /** Lets viewers play a playlist in that folder while it grows. Returns its location. */
  show(playlist: string): Promise<string>;
  /** Copies the files of the folder that is published into one of the holder's, and returns that. */
  copyPublished(): Promise<string>;
  publish(hashed: HashedOutput, guard: Guard): Promise<Result>;
  footprint(): Promise<Footprint>;
  /** Removes all that is not published, or with `keepShown` all that no viewer needs. */
  remove(keepShown?: boolean): Promise<void>;
}

/**
 * The finished parts of one output, where every host finds them. They are named by what they are made from and not by
 * a job, so a retry, a replay and a repeated batch all find them.
 */
export interface Checkpoints {
  readonly name: string;
  list(): Promise<string[]>;
  /** Takes a verified file. */
  keep(path: string, name: string): Promise<void>;
  /** A local folder that holds them all. Any that must be fetched go into the holder's `staging` folder. */
  folder(staging: string): Promise<string>;
  /** Removes them, and any that were made for this output from another input or with other options. */
  clear(): Promise<void>;
}
