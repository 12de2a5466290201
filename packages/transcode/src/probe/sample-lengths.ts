import type { Tools } from "@ffleet/ffmpeg";
import { type MediaFacts, type Source, withMeasuredLengths } from "@ffleet/media";
import { tallyPackets } from "./ffprobe.ts";

/** The length that an MPEG stream states is its last time less its first, whatever its clock did in between. */
export async function sampleLengths(tools: Tools, source: Source): Promise<MediaFacts> {
  const { facts } = source;
  if (!["mpegts", "mpeg"].includes(facts.container)) return facts;
  const measured = withMeasuredLengths(facts, await tallyPackets(tools, source));
  // Where the clock ran evenly, the job's other outputs get the facts that they would have by themselves.
  return Math.abs((measured.seconds ?? 0) - (facts.seconds ?? 0)) > 0.5 ? measured : facts;
}
