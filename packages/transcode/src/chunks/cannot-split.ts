import { isWeb, type Plan, type WebPlan } from "@ffleet/media";

/** The source turned out not to be one that can be cut exactly. It is no failure: encode it whole. */
export class CannotSplit extends Error {
  override readonly name = "CannotSplit";
}

/** Parts come from another host, whose plan may have differed from this one. */
export function requireSplittable(plan: Plan): asserts plan is WebPlan {
  if (!isWeb(plan) || !plan.video.renditions[0].encoder) {
    throw new CannotSplit("the job encodes no video to MP4");
  }
}
