import { watchMedia } from "@ffleet/folders";
import { hasCode } from "@ffleet/job";
import type { LibraryContext } from "../context.ts";
import type { ScanReport, WatchOptions } from "../types.ts";
import { mediaSearch, openFolder, scanContents } from "./scan.ts";

/** An unchanged folder is scanned this often all the same, for jobs that were evicted and outputs that were removed. */
const refreshMs = 10 * 60_000;

/** Scans whenever files have settled or gone. A scan that fails is tried again at the next look. */
export async function* watch(
  context: LibraryContext,
  path: string,
  options: WatchOptions,
): AsyncGenerator<ScanReport> {
  const folder = await openFolder(context, path, options);
  let dueAt = performance.now() + refreshMs;
  let before = "0";
  for await (const look of watchMedia(folder.path, { ...options, ...mediaSearch(context) })) {
    const found = [look.settled.length, ...look.empty.map(({ relative }) => relative)].join();
    if (look.arrived.length > 0 || found !== before) dueAt = 0;
    before = found;
    if (performance.now() < dueAt) continue;
    const growing = new Set(look.growing);
    for (const file of look.empty) growing.delete(file);
    const contents = { folder, files: [...look.settled, ...look.growing], growing };
    const report = await scanContents(context, contents, options).catch((error: Error) => {
      if (hasCode(error, "INVALID_SETTINGS")) throw error;
      if (!options.signal?.aborted) context.onError(error);
    });
    if (!report) continue;
    dueAt = performance.now() + refreshMs;
    yield report;
  }
}
