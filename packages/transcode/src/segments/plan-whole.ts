import type { Tools } from "@ffleet/ffmpeg";
import type { Recipe } from "@ffleet/job";
import { isCuttable, segmentCount, type WebPlan, withStream } from "@ffleet/media";
import { examine, planOutput } from "../prepare.ts";
import { initName } from "../tasks/part-file.ts";

/**
 * The plan that any MP4 of a seekable plan's source would have, for which all of that is read. It is still seekable if
 * its picture is the one in the segments, which were planned from the first minute.
 */
export async function planWhole(tools: Tools, early: WebPlan, seekable: Recipe): Promise<WebPlan> {
  const recipe = { ...seekable, options: { ...seekable.options, seekable: undefined } } as Recipe;
  const source = await examine(tools, early.source.path, [recipe]);
  const stream = source.facts.streams.find(({ index }) => index === early.video.stream.index);
  // Filters that allow for a change of shape do no harm where there has turned out to be none.
  const isSteady = stream?.kind === "video" && stream.changesShape === false && isCuttable(early);
  const facts = isSteady ? withStream(source.facts, stream, { changesShape: undefined }) : source.facts;
  const plan = (await planOutput(tools, { ...source, facts }, recipe)) as WebPlan;
  const identityOf = (plan: WebPlan) => `${segmentCount(plan)} ${initName(tools.installation, plan)}`;
  const whole = { ...plan, isSeekable: true };
  return isCuttable(early) && isCuttable(whole) && identityOf(early) === identityOf(whole) ? whole : plan;
}
