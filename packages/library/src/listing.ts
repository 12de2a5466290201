import { hasCode, hasEnded, validate } from "@ffleet/job";
import type { Page } from "@ffleet/sdk";
import * as z from "zod";
import { foldersAround } from "./catalog/catalog.ts";
import { hasOutput } from "./catalog/conversion.ts";
import type { Entry } from "./catalog/entry.ts";
import type { Context } from "./context.ts";
import { titleKey } from "./names/title.ts";
import { viewingOrder } from "./queueing/order.ts";
import { jobsOf } from "./queueing/reconcile.ts";
import { fileGroup } from "./queueing/requests.ts";
import type { LibraryItem, ListOptions, Series } from "./types.ts";

const listOptions = z.strictObject({
  kind: z.enum(["movie", "episode"]).optional(),
  series: z.string().optional(),
  search: z.string().optional(),
  cursor: z.string().regex(/^\d+$/, "expected the nextCursor of an earlier page").default("0"),
  limit: z.int().min(1).max(1000).default(100),
});

async function listed({ catalog }: Context): Promise<Entry[]> {
  const folders = await catalog.folders.all();
  return (await catalog.entries.all()).filter(
    ({ isLeftOut, verdict, source }) =>
      !isLeftOut && verdict.need !== "impossible" && foldersAround(source, folders).length > 0,
  );
}

export async function toItem(context: Context, entry: Entry): Promise<LibraryItem> {
  const { id, source: path, name, verdict } = entry;
  const item = { id, path, ...name, durationSeconds: verdict.seconds };
  if (verdict.need !== "remux" && verdict.need !== "transcode") return { ...item, status: "playable" };
  if (await hasOutput(context, entry)) return { ...item, status: "converted" };
  const jobs = await jobsOf(context, [fileGroup(context, id)]).catch((error: unknown) => {
    // What is converted can be listed and played while the fleet is away.
    if (hasCode(error, "REDIS_UNREACHABLE")) return [];
    throw error;
  });
  const found =
    jobs.findLast((job) => !hasEnded(job) && job.meta.step === "stream") ??
    jobs.findLast((job) => !hasEnded(job)) ??
    jobs.findLast(({ state }) => state === "failed");
  if (!found) return { ...item, status: verdict.need };
  const { state, priority, progress, waitingReason, error } = found;
  return {
    ...item,
    status: verdict.need,
    job: { id: found.id, state, priority, progress, waitingReason, error },
  };
}

export async function list(context: Context, options: ListOptions): Promise<Page<LibraryItem>> {
  const { kind, series, search, cursor, limit } = validate(listOptions, options);
  const keys = series && [series, titleKey(series)];
  const sought = search && titleKey(search);
  const entries = (await listed(context))
    .filter(({ name }) => (kind ?? name.kind) === name.kind && (!keys || keys.includes(name.series ?? "")))
    .filter(({ name }) => !sought || titleKey(name.title).includes(sought))
    .sort(viewingOrder);
  const [from, to] = [Number(cursor), Number(cursor) + limit];
  const items = await Promise.all(entries.slice(from, to).map((entry) => toItem(context, entry)));
  return { items, nextCursor: to < entries.length ? String(to) : null };
}

export async function listSeries(context: Context): Promise<Series[]> {
  const found = new Map<string, Series>();
  for (const {
    name: { series, title },
  } of await listed(context)) {
    if (series === null) continue;
    const earlier = found.get(series);
    // Of its spellings, one with capitals looks best.
    const isKept = earlier && earlier.title !== earlier.title.toLowerCase();
    found.set(series, {
      series,
      title: isKept ? earlier.title : title,
      episodes: (earlier?.episodes ?? 0) + 1,
    });
  }
  return [...found.values()].sort((a, b) => a.series.localeCompare(b.series));
}
