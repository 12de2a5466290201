import { randomBytes } from "node:crypto";
import { access, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isUrl, messageOf, type Root } from "@ffleet/job";
import * as z from "zod";
import { freeBytes } from "./health.ts";
import type { Remote } from "./remote/remote.ts";

/** The marker files are removed after this long if whoever asked for them does not come back. */
const lifeMs = 30_000;

const question = z.union([
  z.object({ lookFor: z.array(z.string().regex(/^[\da-f]{16}$/)) }),
  z.object({ clear: z.literal(true) }),
]);

export type MarkerQuestion = z.input<typeof question>;

/** One root, as one process finds it. */
export interface RootReport extends Root {
  /** The id of the marker file that it left there, or why it could not leave one. */
  mark?: string;
  problem?: string;
  freeBytes?: number;
  /** It is a web server that answers. */
  isReadOnly?: boolean;
  /** Which of the marker files that it was asked to look for are there. */
  seen: string[];
}

/** A root, as a place for marker files. */
export interface MarkerStore {
  /** Rejects if it is not there. */
  find(name: string): Promise<unknown>;
  /** Answers with the bytes free for outputs, or undefined for a root that is only read. */
  put(name: string): Promise<number | undefined>;
  remove(name: string): Promise<void>;
}

function markerStoreIn(path: string): MarkerStore {
  return {
    find: (name) => access(join(path, name)),
    put: (name) => writeFile(join(path, name), "").then(() => freeBytes(path)),
    remove: (name) => rm(join(path, name)),
  };
}

/** Empty files left in roots for a moment. They prove a root writable, and two hosts' roots the same storage. */
export class MarkerFiles {
  readonly #roots: Root[];
  readonly #remote: Remote | undefined;
  readonly #id = randomBytes(8).toString("hex");
  #expiry: NodeJS.Timeout | undefined;

  constructor(roots: Root[], remote: Remote | undefined) {
    this.#roots = roots;
    this.#remote = remote;
  }

  async answer(asked: unknown): Promise<RootReport[]> {
    const parsed = question.parse(asked);
    if ("clear" in parsed) return this.clear().then(() => []);
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => void this.clear(), lifeMs).unref();
    return Promise.all(this.#roots.map((root) => this.#inspect(root, parsed.lookFor)));
  }

  async clear(): Promise<void> {
    if (this.#expiry === undefined) return;
    clearTimeout(this.#expiry);
    this.#expiry = undefined;
    await Promise.allSettled(this.#roots.map((root) => this.#open(root).remove(nameOf(this.#id))));
  }

  #open({ path }: Root): MarkerStore {
    return this.#remote && isUrl(path) ? this.#remote.markerStore(path) : markerStoreIn(path);
  }

  async #inspect(root: Root, lookFor: string[]): Promise<RootReport> {
    const place = this.#open(root);
    const found = await Promise.allSettled(lookFor.map((id) => place.find(nameOf(id))));
    const report = { ...root, seen: lookFor.filter((_, index) => found[index]?.status === "fulfilled") };
    try {
      const free = await place.put(nameOf(this.#id));
      return {
        ...report,
        ...(free === undefined ? { isReadOnly: true } : { mark: this.#id, freeBytes: free }),
      };
    } catch (error) {
      return { ...report, problem: messageOf(error).replace(/, open .*/s, "") };
    }
  }
}

function nameOf(id: string): string {
  return `.ffleet-mark-${id}`;
}
