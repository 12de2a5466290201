import { execFile } from "node:child_process";
import type { Stats } from "node:fs";
import { chmod, chown, open, utimes } from "node:fs/promises";
import { promisify } from "node:util";
import { hasCode, LeftAlone, messageOf, type Warning } from "@ffleet/job";

const uncopied: Warning = {
  code: "METADATA_DROPPED",
  message:
    "any extended attributes and access control lists stay with the original, as this worker lacks GNU cp",
};

/** Node has no call for extended attributes or access control lists. GNU's `cp` counts the lists as part of the mode. */
async function copyExtended(from: string, to: string): Promise<Warning[]> {
  const args = ["--attributes-only", "--preserve=mode,xattr", from, to];
  try {
    await promisify(execFile)("cp", args, { env: { PATH: process.env.PATH, LC_ALL: "C" } });
    return [];
  } catch (error) {
    // The error's own message repeats the command, and a file's name may have several lines.
    const complaint = (error as { stderr?: string }).stderr?.split("\n")[0] || messageOf(error);
    if (hasCode(error, "ENOENT") || /^cp: (illegal|unrecognized) option|without xattr/.test(complaint))
      return [uncopied];
    // Such a mount has neither. exFAT refuses even to set the permissions that a file already has.
    if (/^cp: preserving permissions.*not (supported|implemented|permitted)$/.test(complaint)) return [];
    const why = `this worker cannot give another file its extended attributes (${complaint})`;
    throw new LeftAlone(why, { isLasting: false });
  }
}

/** Gives the file at `to` the owner, permissions, attributes and dates of that at `from`, and has it on disk. */
export async function copyAttributes(from: string, stats: Stats, to: string): Promise<Warning[]> {
  const { uid, gid, mode, atimeMs, mtimeMs } = stats;
  // Opened first, as the permissions may forbid writing.
  const file = await open(to, "r+");
  try {
    // Mounts that keep no owners or permissions show the same for every file, and refuse to set them.
    const own = await file.stat();
    if (own.uid !== uid || own.gid !== gid) await chown(to, uid, gid);
    const warnings = await copyExtended(from, to);
    if (own.mode !== mode) await chmod(to, mode);
    // Node cuts a time down to its microsecond, and a fraction that is a hair short would lose one.
    await utimes(to, atimeMs / 1000 + 4e-7, mtimeMs / 1000 + 4e-7);
    await file.sync();
    return warnings;
  } catch (error) {
    if (!hasCode(error, "EPERM")) throw error;
    throw new LeftAlone("this worker may not give another file its owner and permissions", {
      isLasting: false,
    });
  } finally {
    await file.close();
  }
}
