import { access, constants, opendir, stat, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { readMounts } from "@ffleet/host";
import { hasCode, messageOf, type Root } from "@ffleet/job";
import type { Watch } from "./backend.ts";
import { type RealRoot, showRoot } from "./roots.ts";

/** The bytes free on the file system where `path` is, or would be made. */
export async function freeBytes(path: string): Promise<number> {
  try {
    const { bavail, bsize } = await statfs(path);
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
  readonly disk: string;
  readonly #root: Root;
  #isMountPoint: boolean | undefined;
  #wasOnOwnDevice = false;
  #wasWritable = false;

  constructor({ given, ...root }: RealRoot) {
    this.root = { ...root, path: given ?? root.path };
    this.label = showRoot(root);
    this.disk = root.path;
    this.#root = root;
  }

  /** What is wrong with the root, if anything. */
  async check(): Promise<string | undefined> {
    const { path } = this.#root;
    try {
      await (await opendir(path)).close();
      if (await this.#isUnmounted()) return `root ${this.label} is no longer mounted`;
      return (await this.#hasTurnedReadOnly()) ? `root ${this.label} has become read-only` : undefined;
    } catch (error) {
      return `root ${this.label} cannot be read: ${messageOf(error)}`;
    }
  }

  /** The kernel remounts a failing disk so. A root that was read-only from the start just holds inputs. */
  async #hasTurnedReadOnly(): Promise<boolean> {
    const refusal: unknown = await access(this.#root.path, constants.W_OK).catch((error: unknown) => error);
    this.#wasWritable ||= refusal === undefined;
    return this.#wasWritable && hasCode(refusal, "EROFS");
  }

  async #isUnmounted(): Promise<boolean> {
    const { path } = this.#root;
    const [own, parent] = await Promise.all([stat(path), stat(dirname(path))]);
    if (own.dev !== parent.dev) {
      this.#wasOnOwnDevice = true;
      return false;
    }
    if (this.#wasOnOwnDevice) return true;
    // A bind mount shares its parent's device, so only the mount table shows it.
    if (this.#isMountPoint === false || dirname(path) === path) return false;
    const isListed = readMounts().some(({ point }) => point === path);
    this.#isMountPoint ??= isListed;
    return this.#isMountPoint && !isListed;
  }
}
