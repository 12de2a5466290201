import { validate } from "@ffleet/job";
import type { Page } from "@ffleet/sdk";
import * as z from "zod";
import { foldersAround } from "../catalog/catalog.ts";
import type { Entry } from "../catalog/entry.ts";
import type { Context } from "../context.ts";
import { titleKey } from "../names/title.ts";
import { episodeOrder, viewingOrder } from "../queueing/order.ts";
import { isListed, notFound } from "../serving.ts";
import type { LibraryItem, ListOptions, Series } from "../types.ts";
import { detailsOf } from "./details.ts";
import { type Row, toItem } from "./item.ts";
import { markedTitle, seriesKeys, sharedKey } from "./namesakes.ts";
import { searchFor } from "./search.ts";

const listOptions = z.strictObject({
  kind: z.enum(["movie", "episode"]).optional(),
  series: z.string().optional(),
  search: z.string().optional(),
  broken: z.boolean().default(false),
  cursor: z.string().regex(/^\d+$/, "expected the nextCursor of an earlier page").default("0"),
  limit: z.int().min(1).max(1000).default(100),
});

/** A page asks every few seconds, and the catalog gives the same array for as long as no entry has changed. */
const named = new WeakMap<Entry[], { scanned: string; rows: Row[] }>();

/** In viewing order. */
async function rows(context: Context): Promise<Row[]> {
  const folders = await context.catalog.folders.all();
  const entries = await context.catalog.entries.all();
  const scanned = folders.map(({ path }) => path).join("\0");
  const known = named.get(entries);
  if (known?.scanned === scanned) return known.rows;
  const seriesOf = seriesKeys(entries);
  const listed = [];
  for (const entry of entries) {
    if (!(await isListed(context, entry, folders))) continue;
    const folder = foldersAround(entry.source, folders)[0]?.path ?? "";
    listed.push({ ...entry, name: { ...entry.name, series: seriesOf(entry) }, folder });
  }
  const details = detailsOf(listed);
  const found = listed.map((entry, n) => ({ ...entry, detail: details[n] || undefined })).sort(viewingOrder);
  named.set(entries, { scanned, rows: found });
  return found;
}

const isBroken = ({ verdict }: Entry) => verdict.need === "impossible";

function episodeCode({ name: { season, episode } }: Entry): string {
  const twoDigits = (number: number | null) => String(number ?? 1).padStart(2, "0");
  return episode === null ? "" : `s${twoDigits(season)}e${twoDigits(episode)}`;
}

export async function list(context: Context, options: ListOptions): Promise<Page<LibraryItem>> {
  const { kind, series, search, broken, cursor, limit } = validate(listOptions, options);
  const all = await rows(context);
  const keys = series && seriesNamed(allSeries(all), series).map((one) => one.series);
  const matches = searchFor(search);
  const found = all
    .filter((row) => (broken || !isBroken(row)) && (kind ?? row.name.kind) === row.name.kind)
    .filter(({ name }) => !keys || keys.includes(name.series ?? ""))
    .filter((row) => {
      const { title, series, year, date } = row.name;
      return !search || matches(markedTitle(title, series ?? ""), year, date, episodeCode(row), row.detail);
    });
  const [from, to] = [Number(cursor), Number(cursor) + limit];
  const items = await Promise.all(found.slice(from, to).map((row) => toItem(context, row)));
  return { items, nextCursor: to < found.length ? String(to) : null };
}

export async function findItem(context: Context, id: string): Promise<LibraryItem> {
  const row = (await rows(context)).find((one) => one.id === id);
  if (!row) throw notFound();
  return toItem(context, row);
}

/** The episode that follows one, passing over its other releases and those that cannot be read. */
export async function nextItem(context: Context, id: string): Promise<LibraryItem | undefined> {
  const all = await rows(context);
  const own = all.find((row) => row.id === id);
  const isLater = (row: Row) =>
    own?.name.series && row.name.series === own.name.series && episodeOrder(row, own) > 0;
  const next = all.find((row) => isLater(row) && !isBroken(row));
  return next && toItem(context, next);
}

function allSeries(all: Row[]): Series[] {
  const found = new Map<string, Series>();
  for (const { id, name } of all) {
    const { series } = name;
    if (series === null) continue;
    const earlier = found.get(series);
    // Of its spellings, one with capitals looks best.
    const isKept = earlier && /\p{Lu}/u.test(earlier.title.replace(/ \(\w+\)$/, ""));
    const title = isKept ? earlier.title : markedTitle(name.title, series);
    found.set(series, { series, title, episodes: (earlier?.episodes ?? 0) + 1, first: earlier?.first ?? id });
  }
  return [...found.values()].sort((a, b) => a.series.localeCompare(b.series));
}

/** The series with this key or this very title, or else all that the title could mean. */
export function seriesNamed(all: Series[], name: string): Series[] {
  const exact = all.filter(({ series, title }) => series === name || title === name);
  return exact.length > 0 ? exact : all.filter(({ series }) => sharedKey(series) === titleKey(name));
}

export async function listSeries(context: Context, search?: string): Promise<Series[]> {
  const matches = searchFor(search);
  return allSeries(await rows(context)).filter(({ title }) => matches(title));
}
