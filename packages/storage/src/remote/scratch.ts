import { randomUUID } from "node:crypto";
import { access, constants, type FileHandle, mkdir, open, readdir, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import { bytesIn } from "../contents.ts";
import { isOrphan, stagingName } from "../staging.ts";

const sweepMs = 10_000;

/** A process id says nothing after a restart of the machine or in another container, so owners also touch theirs. */
const abandonedMs = 3_600_000;

export const scratchDisk = (settings: Settings) =>
  settings.FFLEET_SCRATCH ?? join(settings.FFLEET_DATA, "scratch");

/** A new file without a name, so that no other user can open it and no crash leaves it behind. */
export async function openNameless(folder: string): Promise<FileHandle> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `ffleet-${randomUUID()}`);
  return open(path, "wx+", 0o600).finally(() => rm(path, { force: true }));
}

/** This process's folder on a local disk, for outputs that are on their way to a store. */
export class Scratch {
  /** The folder that holds each job's own. */
  readonly disk: string;
  readonly #used = new Set<string>();
  #hasFailed = false;
  #sweptAt = -Infinity;

  constructor(disk: string) {
    this.disk = disk;
  }

  async make(name: string): Promise<string> {
    const folder = this.#folder(name);
    await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
      this.#hasFailed = true;
      throw error;
    });
    this.#used.add(folder);
    return folder;
  }

  bytesOf(name: string): Promise<number> {
    return bytesIn(this.#folder(name));
  }

  async remove(name: string): Promise<void> {
    this.#used.delete(this.#folder(name));
    // A killed ffmpeg may add one last file.
    await rm(this.#folder(name), { recursive: true, force: true, maxRetries: 3 });
  }

  /** Why no job can be staged, once one has tried: a host that only reads from a store needs no scratch. */
  async problem(): Promise<string | undefined> {
    if (!this.#hasFailed) return undefined;
    try {
      await mkdir(this.disk, { recursive: true, mode: 0o700 });
      await access(this.disk, constants.W_OK);
      this.#hasFailed = false;
      return undefined;
    } catch (error) {
      return `FFLEET_SCRATCH cannot be used: ${messageOf(error)}`;
    }
  }

  /** Removes what dead processes left. It may be called often. */
  async sweep(): Promise<void> {
    if (performance.now() - this.#sweptAt < sweepMs) return;
    this.#sweptAt = performance.now();
    const now = new Date();
    await Promise.allSettled([...this.#used].map((folder) => utimes(folder, now, now)));
    // The folder may hold other things too.
    const names = (await readdir(this.disk).catch(() => [])).filter((name) => name.startsWith("ffleet-job-"));
    const sweeps = names.map(async (name) => {
      const folder = join(this.disk, name);
      if (this.#used.has(folder)) return;
      if (isOrphan(name) || now.getTime() - (await stat(folder)).mtimeMs > abandonedMs)
        await rm(folder, { recursive: true, force: true });
    });
    await Promise.allSettled(sweeps);
  }

  #folder(name: string): string {
    return join(this.disk, stagingName({ work: `ffleet-job-${name}`, lease: 0, isTransient: true }));
  }
}
