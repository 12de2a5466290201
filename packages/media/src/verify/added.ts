import type { Plan } from "../plan/plan.ts";
import { statedSeconds, windowOf } from "../plan/range.ts";
import type { Extent } from "../probe/facts.ts";
import { evenExtent } from "../probe/packets.ts";

/** What a plan's range has of the streams that its options add. Their lengths were measured when they were read. */
export function addedExtents({ source: { facts }, range, video, audio }: Plan): [number, Extent][] {
  const streams = [...(video ? [video] : []), ...audio].map(({ stream }) => stream);
  return streams
    .filter(({ option }) => option)
    .map((stream) => {
      const start = Math.max(stream.start ?? facts.start, windowOf(facts, range).from);
      const extent = evenExtent(stream, start, start + (statedSeconds(stream, facts, range) ?? 0));
      // A packet at either end may fall outside.
      return [stream.index, { ...extent, packets: Math.floor(extent.stated / extent.keyframeGap) - 1 }];
    });
}
