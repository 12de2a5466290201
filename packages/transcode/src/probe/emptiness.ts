import type { Tools } from "@ffleet/ffmpeg";
import { hasCode } from "@ffleet/job";
import {
  checkNotEmpty,
  occupiedSeconds,
  type Plan,
  type Source,
  type Span,
  spansToCheck,
  spotChecks,
} from "@ffleet/media";
import { tallyPackets } from "./ffprobe.ts";

function tallySpans(tools: Tools, source: Source, spans: Span[]) {
  const intervals = spans.map(
    ({ from, to }) => `${from > source.facts.start ? from.toFixed(3) : ""}%${to.toFixed(3)}`,
  );
  return tallyPackets(tools, source, { interval: intervals.join() });
}

async function checkSpan(tools: Tools, source: Source, span: Span): Promise<void> {
  const spots = spotChecks(span);
  const sampled = await tallySpans(tools, source, spots).catch((error: unknown) => {
    // Not every file can be sought in, but each can be read through.
    if (!hasCode(error, "FFMPEG_FAILED")) throw error;
  });
  if (sampled && spots.every((spot) => occupiedSeconds(spot, sampled) > 0)) return;
  checkNotEmpty(span, await tallySpans(tools, source, [span]));
}

/** Throws INPUT_UNREADABLE for a plan that would fill hours in which its source has nothing. */
export async function refuseEmptyHours(tools: Tools, plan: Plan): Promise<void> {
  for (const span of spansToCheck(plan)) await checkSpan(tools, span.source, span);
}
