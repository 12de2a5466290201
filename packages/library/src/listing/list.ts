import { validate } from "@ffleet/job";
import type { Page } from "@ffleet/sdk";
import * as z from "zod";
import type { LibraryContext } from "../context.ts";
import { titleKey } from "../names/title.ts";
import { onceEach } from "../once-each.ts";
import { episodeOrder, partIn } from "../queueing/order.ts";
import { notFound } from "../serving.ts";
import type { LibraryItem, ListOptions, Series } from "../types.ts";
import { toItem } from "./item.ts";
import { markedTitle, sharedKey } from "./namesakes.ts";
import { type Row, rows, searchableOf } from "./rows.ts";
import { searchable, searchFor } from "./search.ts";

const listOptions = z.strictObject({
  kind: z.enum(["movie", "episode"]).optional(),
  series: z.string().optional(),
  search: z.string().optional(),
  fingerprint: z.string().optional(),
  broken: z.boolean().default(false),
  cursor: z.string().regex(/^\d+$/, "expected the nextCursor of an earlier page").default("0"),
  limit: z.int().min(1).max(1000).default(100),
});

const isBroken = ({ entry }: Row) => entry.verdict.need === "impossible";

export async function list(context: LibraryContext, options: ListOptions): Promise<Page<LibraryItem>> {
  const { kind, series, search, fingerprint, broken, cursor, limit } = validate(listOptions, options);
  const all = await rows(context);
  const keys = series && seriesNamed(allSeries(all), series).map((one) => one.series);
  const matches = searchFor(search);
  const found = all
    .filter((row) => (broken || !isBroken(row)) && (kind ?? row.name.kind) === row.name.kind)
    .filter(({ name }) => !keys || keys.includes(name.series ?? ""))
    .filter(({ entry }) => fingerprint === undefined || fingerprint === (entry.knownAs ?? entry.fingerprint))
    .filter((row) => !search || matches(searchableOf(row)));
  const [from, to] = [Number(cursor), Number(cursor) + limit];
  const items = await Promise.all(found.slice(from, to).map((row) => toItem(context, row)));
  return { items, nextCursor: to < found.length ? String(to) : null };
}

export async function findItem(context: LibraryContext, id: string): Promise<LibraryItem> {
  const row = (await rows(context)).find(({ entry }) => entry.id === id);
  if (!row) throw notFound();
  return toItem(context, row);
}

function isLater(row: Row, own: Row): boolean {
  const [part, ownPart] = [partIn(row.entry), partIn(own.entry)];
  const isSameEpisode = row.name.season === own.name.season && row.name.episode === own.name.episode;
  if (isSameEpisode && part && part.whole === ownPart?.whole && part.number > ownPart.number) return true;
  return own.name.series !== null && row.name.series === own.name.series && episodeOrder(row, own) > 0;
}

/** The part or the episode that follows a video, passing over its other releases and those that cannot be read. */
export async function nextItem(context: LibraryContext, id: string): Promise<LibraryItem | undefined> {
  const all = await rows(context);
  const own = all.find(({ entry }) => entry.id === id);
  const next = own && all.find((row) => isLater(row, own) && !isBroken(row));
  return next && toItem(context, next);
}

const allSeries = onceEach((all: Row[]): Series[] => {
  const found = new Map<string, Series>();
  for (const { entry, name } of all) {
    const { series } = name;
    if (series === null) continue;
    const earlier = found.get(series);
    // Of its spellings, one with capitals looks best.
    const isKept = earlier && /\p{Lu}/u.test(earlier.title.replace(/ \(\w+\)$/, ""));
    const title = isKept ? earlier.title : markedTitle(name.title, series);
    found.set(series, {
      series,
      title,
      episodes: (earlier?.episodes ?? 0) + 1,
      first: earlier?.first ?? entry.id,
    });
  }
  return [...found.values()].sort((a, b) => a.series.localeCompare(b.series));
});

/** The series with this key or this very title, or else all that the title could mean. */
export function seriesNamed(all: Series[], name: string): Series[] {
  const exact = all.filter(({ series, title }) => series === name || title === name);
  return exact.length > 0 ? exact : all.filter(({ series }) => sharedKey(series) === titleKey(name));
}

export async function listSeries(context: LibraryContext, search?: string): Promise<Series[]> {
  const matches = searchFor(search);
  return allSeries(await rows(context))
    .filter(({ title }) => matches(searchable([title])))
    .map((one) => ({ ...one }));
}
