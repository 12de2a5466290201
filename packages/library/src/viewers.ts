import { sha256 } from "@ffleet/storage";
import type { Entry } from "./catalog/entry.ts";
import type { LibraryContext } from "./context.ts";
import { seriesKeys } from "./listing/namesakes.ts";
import type { Audience, Focus } from "./queueing/tiers.ts";

/** Long enough to convert a season overnight. Nobody says when they stop watching. */
const attentionMs = 24 * 3_600_000;

const isCurrent = ({ at }: Focus) => Date.now() - at < attentionMs;

/** A viewer's name, as the library keeps it. */
export const viewerKey = (name: string | undefined) => sha256(name ?? "").slice(0, 20);

export async function currentAudience(context: LibraryContext): Promise<Audience> {
  const { catalog } = context;
  const all = await catalog.viewers.all();
  for (const focus of all) if (!isCurrent(focus)) await catalog.viewers.remove(focus.viewer);
  const viewers = all.filter(isCurrent);
  const needs = (await catalog.needs.all()).filter(({ until }) => until > Date.now());
  const hasSeries = viewers.some(({ series, opened }) => series ?? opened);
  return { viewers, needs, seriesOf: seriesKeys(hasSeries ? await catalog.entries.all() : []) };
}

/** That of a viewer who has asked to play a file. */
export function focusOn({ id, name, source }: Entry) {
  return { playing: id, series: name.series ?? undefined, after: { name, source } };
}

type Change = (earlier: Focus | undefined) => Omit<Focus, "viewer" | "at">;

/** Records what a viewer has turned to. Returns that, and what they were at before. */
export async function refocus(
  { catalog }: LibraryContext,
  name: string | undefined,
  change: Change,
): Promise<Focus[]> {
  const viewer = viewerKey(name);
  const earlier = await catalog.viewers.read(viewer);
  const focus = { ...change(earlier && isCurrent(earlier) ? earlier : undefined), viewer, at: Date.now() };
  await catalog.viewers.write(viewer, focus);
  return earlier ? [focus, earlier] : [focus];
}
