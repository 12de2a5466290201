import type { Plan } from "../plan/plan.ts";
import { statedSeconds, windowOf } from "../plan/range.ts";
import type { Extent } from "../probe/facts.ts";

/** What a plan's range has of the streams that its options add. Their lengths were measured when they were read. */
export function addedExtents({ source: { facts }, range, video, audio }: Plan): [number, Extent][] {
  const streams = [...(video ? [video] : []), ...audio].map(({ stream }) => stream);
  return streams
    .filter(({ option }) => option)
    .map((stream) => {
      const start = Math.max(stream.start ?? facts.start, windowOf(facts, range).from);
      const stated = statedSeconds(stream, facts, range) ?? 0;
      const step = stream.kind === "audio" ? 1024 / stream.sampleRate : 1 / stream.frameRate;
      const times = { start, last: start + stated - step, end: start + stated, stated };
      const unknown = { keyframes: 0, keyframeGap: 0, unreadable: 0, drift: 0, peakBytes: 0 };
      return [stream.index, { ...times, packets: Math.floor(stated / step) - 1, ...unknown }];
    });
}
