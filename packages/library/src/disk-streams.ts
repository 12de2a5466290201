import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { ignoring } from "@ffleet/job";
import { findOwnOutput, removeOutput } from "@ffleet/storage";
import { hasOutput } from "./catalog/conversion.ts";
import type { Entry } from "./catalog/entry.ts";
import { type LibraryContext, statIfThere } from "./context.ts";
import { reconcileFiles } from "./queueing/reconcile.ts";
import { streamFolderOf, streamsFolder } from "./queueing/requests.ts";

/** How long a stream outlasts its MP4's arrival, beyond the time it takes to watch. */
const slackSeconds = 3600;

/**
 * The paths of the streams that nobody can still be watching, and the ids of the files that have a stream but no MP4.
 * `fresh` entries count before the catalog's.
 */
export async function sortStreams(context: LibraryContext, fresh: Entry[] = []) {
  const folder = join(context.out, streamsFolder);
  const names = (await readdir(folder).catch(ignoring("ENOENT"))) ?? [];
  const [spent, unfinished]: [string[], string[]] = [[], []];
  for (const name of names) {
    const [, id] = /^(\w+)-\w+$/.exec(name) ?? [];
    if (id === undefined) continue;
    const entry = fresh.find((one) => one.id === id) ?? (await context.catalog.entries.read(id));
    if (entry?.output !== undefined && streamFolderOf(entry) === name) {
      const made = (await hasOutput(context, entry)) && (await statIfThere(join(context.out, entry.output)));
      if (!made) unfinished.push(id);
      if (!made || Date.now() <= made.mtimeMs + ((entry.verdict.seconds ?? 0) + slackSeconds) * 1000)
        continue;
    }
    if (await findOwnOutput(join(folder, name))) spent.push(join(folder, name));
  }
  return { spent, unfinished };
}

/** Removes spent streams, and has the job of each one that is complete step down from `urgent`. */
export async function tendStreams(context: LibraryContext): Promise<void> {
  const { spent, unfinished } = await sortStreams(context);
  for (const path of spent) await removeOutput(path);
  if (unfinished.length > 0) await reconcileFiles(context, unfinished);
}
