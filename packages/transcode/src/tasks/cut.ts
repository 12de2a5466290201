import type { Tools } from "@ffleet/ffmpeg";
import {
  type CutLimits,
  type Cuts,
  cutByClock,
  isSeekable,
  needsIndex,
  planCuts,
  type Sharers,
  steadyIndex,
} from "@ffleet/media";
import { framesOf } from "../probe/ffprobe.ts";
import { explainRefusal } from "../probe/probe.ts";

/** Cuts a decode into chunks that any host can encode. Undefined: make each of its outputs by itself. */
export async function cutDecode(tools: Tools, plans: Sharers, limits: CutLimits): Promise<Cuts | undefined> {
  const [lead] = plans;
  if (isSeekable(lead))
    return cutByClock(lead, lead.chunkSeconds === "auto" ? 30 : lead.chunkSeconds, limits.most);
  if (!needsIndex(plans, limits)) return undefined;
  const { source, video } = lead;
  if (video.stream.still || source.timeline) return planCuts(plans, steadyIndex(video.stream), limits);
  return planCuts(plans, await framesOf(tools, source, video.stream).catch(explainRefusal), limits);
}
