import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { withExtension } from "@ffleet/folders";
import { ignoring } from "@ffleet/job";
import { sha256 } from "@ffleet/storage";

/** The names that a file's MP4 may have, the plainest first. `relative` is the file's place in its folder. */
export function candidateNames(relative: string, id: string): string[] {
  const stem = relative.slice(0, relative.length - extname(relative).length);
  return [stem, relative, `${stem}~${id.slice(0, 8)}`].map((name) => withExtension(name, "mp4"));
}

/** Which file each output name belongs to. A name is claimed by creating a file, which only one process can. */
export class OutputNames {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async holder(name: string): Promise<string | undefined> {
    return readFile(this.#path(name), "utf8").catch(ignoring("ENOENT"));
  }

  /** Returns whether the name is now this file's. */
  async claim(name: string, id: string): Promise<boolean> {
    await mkdir(this.#folder, { recursive: true });
    await writeFile(this.#path(name), id, { flag: "wx" }).catch(ignoring("EEXIST"));
    return (await this.holder(name)) === id;
  }

  async release(name: string, id: string): Promise<void> {
    if ((await this.holder(name)) === id) await rm(this.#path(name), { force: true });
  }

  /** A NAS share may not tell case apart, whatever this machine does. */
  #path(name: string): string {
    return join(this.#folder, sha256(name.normalize().toLowerCase()).slice(0, 32));
  }
}
