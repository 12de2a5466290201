import type { Tools } from "@ffleet/ffmpeg";
import type { Recipe } from "@ffleet/job";
import { hasSegments, segmentCount, type WebPlan, withStream } from "@ffleet/media";
import { examine, planOutput } from "../prepare.ts";
import { initName } from "./names.ts";

/**
 * The plan that any MP4 of a seekable plan's source would have, for which all of that is read. `isSame` says that its
 * picture is the one in the segments, which were planned from the first minute.
 */
export async function planJoin(tools: Tools, early: WebPlan, seekable: Recipe) {
  const recipe = { ...seekable, options: { ...seekable.options, seekable: undefined } } as Recipe;
  const source = await examine(tools, early.source.path, [recipe]);
  const stream = source.facts.streams.find(({ index }) => index === early.video.stream.index);
  // Filters that allow for a change of shape do no harm where there has turned out to be none.
  const isSteady = stream?.kind === "video" && stream.changesShape === false && hasSegments(early);
  const facts = isSteady ? withStream(source.facts, stream, { changesShape: undefined }) : source.facts;
  const plan = (await planOutput(tools, { ...source, facts }, recipe)) as WebPlan;
  const identityOf = (plan: WebPlan) => `${segmentCount(plan)} ${initName(tools.installation, plan)}`;
  return { plan, isSame: hasSegments(early) && hasSegments(plan) && identityOf(early) === identityOf(plan) };
}
