import { copyFile, lstat, mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError } from "@ffleet/job";
import { type CommandPlan, isRelayed, outputFolders } from "@ffleet/media";
import { withInput } from "../probe/read-file.ts";

// The folder in which a command runs has its files under their declared names, and an empty folder to write to.

const blockBytes = 2 ** 23;

/** A sandbox has no network, and a filter opens only files. */
function download(tools: Tools, path: string, place: string): Promise<void> {
  return withInput(tools, path, (read, size) => {
    async function* blocks() {
      for (let at = 0; at < size; at += blockBytes) {
        await tools.ready?.();
        yield await read(at, blockBytes);
      }
    }
    return writeFile(place, blocks());
  });
}

/** Makes the folder. Returns the path of each of its files by name, which is all that a sandbox needs of a local one. */
export async function layOut(tools: Tools, plan: CommandPlan, cwd: string): Promise<Map<string, string>> {
  for (const folder of outputFolders(plan)) await mkdir(join(cwd, folder), { recursive: true });
  const isMounted = !plan.command.operator && tools.installation.commands?.sandbox !== undefined;
  const files = new Map<string, string>();
  async function place(name: string, write: (path: string) => Promise<void>): Promise<void> {
    const path = join(cwd, name);
    await mkdir(dirname(path), { recursive: true });
    await write(path);
    files.set(name, path);
  }
  for (const [name, text] of Object.entries(plan.command.texts))
    await place(name, (to) => writeFile(to, text));
  for (const [name, path] of Object.entries(plan.reads)) {
    if (isRelayed(path)) await place(name, (to) => download(tools, path, to));
    else if (isMounted) files.set(name, path);
    // SMB shares and FAT disks have no links.
    else await place(name, (to) => symlink(path, to).catch(() => copyFile(path, to)));
  }
  return files;
}

export interface Entry {
  /** Relative to the folder. */
  name: string;
  bytes: number;
}

/** The files that a command has written. Throws for a link, which would publish whatever it leads to. */
export async function writtenIn(folder: string): Promise<Entry[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files: Entry[] = [];
  for (const entry of entries) {
    const path = join(entry.parentPath, entry.name);
    const name = relative(folder, path);
    // A running command may have renamed it.
    const stats = await lstat(path).catch(() => undefined);
    const isPlain = !stats || stats.isDirectory() || (stats.isFile() && stats.nlink <= 1);
    // Receipts are kept under that name.
    if (!isPlain || entry.name.toLowerCase() === ".ffleet")
      throw new FleetError(
        "INVALID_COMMAND",
        `the command wrote ${JSON.stringify(name)}, which is no ordinary file`,
      );
    if (stats?.isFile()) files.push({ name, bytes: stats.size });
  }
  return files;
}
