import { join } from "node:path";
import { findOwnOutput, latestAddedAt } from "@ffleet/storage";
import { type LibraryContext, statIfThere } from "../context.ts";
import { streamPath } from "../queueing/requests.ts";
import { type Entry, isOf, isUntouched, nameOf, versionOf } from "./entry.ts";

/** Whether the MP4 of this version of the file is there. */
export async function hasOutput({ out }: LibraryContext, { output, replaces }: Entry): Promise<boolean> {
  const stats = output === undefined ? undefined : await statIfThere(join(out, output));
  if (!stats || replaces === undefined) return stats !== undefined;
  return ((await latestAddedAt(join(out, output ?? ""), stats.size)) ?? replaces) !== replaces;
}

/** Once the new MP4 has come, the entry no longer depends on its receipt. */
export async function noteReplaced(context: LibraryContext, { id, replaces }: Entry): Promise<void> {
  const latest = replaces === undefined ? undefined : await context.catalog.entries.read(id);
  if (latest && (await hasOutput(context, latest)))
    await context.catalog.save({ ...latest, replaces: undefined });
}

export interface HashOptions {
  /** A larger file is not read whole, and so counts as changed if its time has. */
  mostBytes?: number;
  signal?: AbortSignal;
}

/** What a file takes over from an earlier entry: its own, or the one that it had under another name. */
export interface Inheritance {
  /** Of the earlier MP4, made or not. Undefined if there is none, or if someone else's file has that name now. */
  name?: string;
  /** Whether the MP4 was made from these very contents. Undefined if there is none, or if that cannot be told. */
  isSame?: boolean;
  fields: Partial<Pick<Entry, "version" | "changed" | "replaces">>;
}

/** Reads the file whole only if its size and sample are as before, and its times are not. Writes nothing. */
export async function inheritanceFrom(
  context: LibraryContext,
  earlier: Entry,
  now: Entry,
  hashing: HashOptions,
): Promise<Inheritance> {
  const name = nameOf(earlier);
  const path = name === undefined ? undefined : join(context.out, name);
  const isThere = path !== undefined && (await statIfThere(path)) !== undefined;
  const isConverted = await hasOutput(context, earlier);
  const version = versionOf(earlier);
  const isAlike = earlier.bytes === now.bytes && earlier.fingerprint === now.fingerprint;
  // The MP4 of a shrunk file was made from its original, so reading the file would prove nothing.
  if (isAlike && (earlier.knownAs ? isOf : isUntouched)(earlier, now)) {
    const fields = {
      version,
      changed: (earlier.knownAs ? now : earlier).changed,
      replaces: earlier.replaces,
    };
    return { name, isSame: isConverted || undefined, fields };
  }

  const made = await findOwnOutput(isThere ? path : streamPath(context, earlier));
  const isSame = await made?.isFrom(now, hashing);
  if (!isThere) {
    // A new owner or hard link is no reason to begin its jobs anew.
    const goesOn = isAlike && (made ? isSame : isOf(earlier, now));
    return { name, fields: goesOn ? { version } : {} };
  }
  // An MP4 that its user has edited has no receipt. It serves on while the file keeps its time, and is never replaced.
  if (!made) return isAlike && isOf(earlier, now) ? { name, fields: { version } } : { fields: {} };
  if (isSame) return { name, isSame, fields: isConverted ? { version } : {} };
  return { name, isSame, fields: { replaces: made.addedAt } };
}
