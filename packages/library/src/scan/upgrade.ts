import { join } from "node:path";
import { stampOf } from "@ffleet/folders";
import { findOwnOutput } from "@ffleet/storage";
import { hasOutput } from "../catalog/conversion.ts";
import { type Entry, isOf, versionOf } from "../catalog/entry.ts";
import { type LibraryContext, statIfThere } from "../context.ts";

/** A minute or two on a NAS. A large library takes many scans, and none of them takes all night. */
const bytesPerScan = 8 * 2 ** 30;

/**
 * The receipts of 0.1.0 do not say what is in a source, so after a `touch` its MP4 would have to be made again.
 * This reads some of those sources, while their times still vouch for them.
 */
export async function upgradeReceipts(
  context: LibraryContext,
  entries: Entry[],
  signal?: AbortSignal,
): Promise<void> {
  let bytes = 0;
  for (const entry of entries) {
    if (bytes >= bytesPerScan) return;
    if (entry.changed !== undefined || entry.output === undefined || !(await hasOutput(context, entry)))
      continue;
    const stats = await statIfThere(entry.source);
    if (!stats || !isOf(entry, stampOf(stats))) continue;
    const made = await findOwnOutput(join(context.out, entry.output));
    bytes += entry.bytes;
    try {
      await made?.noteInput(entry.source, stats, signal);
    } catch {
      // The MP4 is as good as it was, and the next scan tries again.
      signal?.throwIfAborted();
      continue;
    }
    const latest = await context.catalog.entries.read(entry.id);
    if (latest && versionOf(latest) === versionOf(entry))
      await context.catalog.save({ ...latest, changed: stampOf(stats).changed });
  }
}
