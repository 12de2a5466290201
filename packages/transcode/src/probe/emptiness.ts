import type { Tools } from "@ffleet/ffmpeg";
import { hasCode } from "@ffleet/job";
import {
  checkNotEmpty,
  inputArguments,
  Occupancy,
  type Plan,
  packetListArguments,
  type Source,
  type Span,
  spanToCheck,
  spotChecks,
} from "@ffleet/media";

async function readOccupancy(tools: Tools, { path, facts }: Source, spans: Span[]): Promise<Occupancy> {
  const occupancy = new Occupancy();
  const intervals = spans.map(
    ({ from, to }) => `${from > facts.start ? from.toFixed(3) : ""}%${to.toFixed(3)}`,
  );
  await tools.ffprobe(
    [...packetListArguments, "-read_intervals", intervals.join(), ...inputArguments(path, facts.container)],
    { onStdout: (line) => occupancy.add(line) },
  );
  return occupancy;
}

/** Throws INPUT_UNREADABLE for a plan that would fill hours in which its source has nothing. */
export async function refuseEmptyHours(tools: Tools, plan: Plan): Promise<void> {
  const span = spanToCheck(plan);
  if (!span) return;
  const spots = spotChecks(span);
  const sampled = await readOccupancy(tools, plan.source, spots).catch((error: unknown) => {
    // Not every file can be sought in, but each can be read through.
    if (!hasCode(error, "FFMPEG_FAILED")) throw error;
    return new Occupancy();
  });
  if (spots.every((spot) => sampled.secondsIn(spot) > 0)) return;
  checkNotEmpty(span, await readOccupancy(tools, plan.source, [span]));
}
