import { stat } from "node:fs/promises";
import { watchMedia } from "@ffleet/folders";
import { isUnreachable, messageOf, type Root } from "@ffleet/job";
import { resolveLinks } from "@ffleet/storage";
import { usageError } from "../exit.ts";
import { tell } from "../terminal/output.ts";
import { joinLocation, localPath, toLocation } from "./locations.ts";
import { type PaceFlags, paceOf } from "./pace.ts";

interface Watching {
  flags: PaceFlags & { out?: string };
  roots: Root[];
  signal: AbortSignal;
}

/** Hands over the locations of files that have stopped growing, until `signal` aborts. An outage loses none. */
export async function watchDropFolders(
  args: string[],
  { flags, roots, signal }: Watching,
  take: (inputs: Set<string>) => Promise<void>,
): Promise<void> {
  const pace = paceOf(flags);
  const out = flags.out && localPath(toLocation(flags.out), roots);
  const except = out && (await resolveLinks(out));
  const folders = [];
  for (const location of args.map(toLocation)) {
    const path = localPath(location, roots);
    if (path === undefined || !(await stat(path).catch(() => undefined))?.isDirectory())
      throw usageError(`--watch: expected a folder on this machine, got ${location}`);
    folders.push({ location, path });
  }

  const failed = new AbortController();
  const ended = AbortSignal.any([signal, failed.signal]);
  const onUnreadable = (problem: string) => tell(`skipped: ${problem}`);

  async function follow({ location, path }: { location: string; path: string }): Promise<void> {
    tell(`Watching ${location}`);
    const due = new Set<string>();
    for await (const look of watchMedia(path, { ...pace, except, onUnreadable, signal: ended })) {
      for (const { relative } of look.arrived) due.add(joinLocation(location, relative));
      for (const { relative } of look.growing) due.delete(joinLocation(location, relative));
      if (due.size === 0) continue;
      try {
        await take(due);
        due.clear();
      } catch (error) {
        if (!isUnreachable(error)) throw error;
        tell(`ffleet: ${messageOf(error)}; trying again at the next check of the folder`);
      }
    }
  }

  await Promise.all(folders.map(follow)).finally(() => failed.abort());
}
