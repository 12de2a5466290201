import type { Tools } from "@ffleet/ffmpeg";
import { type CutLimits, type Cuts, needsIndex, planCuts, type Sharers } from "@ffleet/media";
import { framesOf } from "../probe/ffprobe.ts";
import { explainRefusal } from "../probe/probe.ts";

/** Cuts a decode into chunks that any host can encode. Undefined: make each of its outputs by itself. */
export async function cutDecode(tools: Tools, plans: Sharers, limits: CutLimits): Promise<Cuts | undefined> {
  if (!needsIndex(plans, limits)) return undefined;
  const [{ source, video }] = plans;
  return planCuts(plans, await framesOf(tools, source, video.stream).catch(explainRefusal), limits);
}
