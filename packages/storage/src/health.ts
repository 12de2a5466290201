import { access, constants, opendir, stat, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { hasCode, messageOf, type Root } from "@ffleet/job";
import type { Watch } from "./backend.ts";
import { RootIdentity } from "./identity/identity.ts";
import type { RootMemory } from "./identity/records.ts";
import { followOnceThere, type RealRoot, showRoot } from "./roots.ts";
import { shared } from "./shared-calls.ts";

const readDisk = shared((path) => statfs(path));

/** The bytes free on the file system where `path` is, or would be made. */
export async function freeBytes(path: string): Promise<number> {
  try {
    const { bavail, bsize } = await readDisk(path);
    return bavail * bsize;
  } catch (error) {
    if (dirname(path) === path || !hasCode(error, "ENOENT", "ENOTDIR", "EACCES", "ENAMETOOLONG")) throw error;
    return freeBytes(dirname(path));
  }
}

/** Watches a root for an outage. An unmounted root is often still there, as the empty folder beneath the mount. */
export class RootWatch implements Watch {
  readonly root: Root;
  readonly label: string;
  isReadOnly = false;
  readonly #real: RealRoot;
  readonly #identity: RootIdentity;
  #writableFolder: string | undefined;

  constructor(real: RealRoot) {
    this.root = { ...(real.name && { name: real.name }), path: real.given ?? real.path };
    this.label = showRoot(real);
    this.#real = real;
    this.#identity = new RootIdentity(this.root);
  }

  get disk(): string {
    return this.#real.path;
  }

  join(memory: RootMemory): void {
    this.#identity.memory = memory;
  }

  /** What is wrong with the root, if anything. */
  async check(): Promise<string | undefined> {
    const fault = await this.#findFault().catch((error: unknown) => `cannot be read: ${messageOf(error)}`);
    return fault && `root ${this.label} ${fault}`;
  }

  async #findFault(): Promise<string | undefined> {
    await followOnceThere(this.#real);
    const { path } = this.#real;
    await (await opendir(path)).close();
    const { dev, ino, birthtimeMs } = await stat(path);
    const folder = `${dev} ${ino} ${birthtimeMs}`;
    // The top of all folders cannot be unmounted, and is a new file system in each container.
    const stranger = dirname(path) === path ? undefined : await this.#identity.check(path, folder);
    return stranger ?? ((await this.#hasTurnedReadOnly(folder)) ? "has become read-only" : undefined);
  }

  /** The kernel remounts a failing disk so. One that was read-only when it was mounted just holds inputs. */
  async #hasTurnedReadOnly(folder: string): Promise<boolean> {
    const refusal: unknown = await access(this.#real.path, constants.W_OK).catch((error: unknown) => error);
    if (refusal === undefined) this.#writableFolder = folder;
    const wasWritable = this.#writableFolder === folder;
    this.isReadOnly = !wasWritable && hasCode(refusal, "EROFS");
    return wasWritable && hasCode(refusal, "EROFS");
  }
}
