import { FleetError } from "@ffleet/job";
import { showSeconds, statedSeconds } from "../plan/range.ts";
import { isStill, type MediaFacts, type Stream } from "../probe/facts.ts";
import type { PacketTally } from "../probe/packets.ts";
import type { CommandPlan } from "./plan.ts";

const slackSeconds = 0.5;

const isTimed = ({ kind }: Stream) => kind === "audio" || kind === "video";

/** Whether a command's output is plainly as long as its input. */
export function isFullLength({ source }: CommandPlan, output: MediaFacts): boolean {
  const whole = (source.facts.seconds ?? 0) - 0.12;
  return output.streams.filter(isTimed).every((stream) => (statedSeconds(stream, output) ?? 0) >= whole);
}

/**
 * A command may choose any streams, so each is compared with the input's shortest of its kind. Without
 * the output's packets, its stated lengths count.
 */
export function checkCommandLengths(
  plan: CommandPlan,
  output: PacketTally | undefined,
  made: MediaFacts,
  input: PacketTally,
) {
  const lengthIn = ({ extents }: PacketTally, { index }: Stream, edge: "last" | "end") => {
    const extent = extents.get(index);
    return extent ? [extent[edge] - extent.start] : [];
  };
  for (const stream of made.streams.filter(isTimed)) {
    const [seconds] = output ? lengthIn(output, stream, "end") : [stream.seconds];
    if (seconds === undefined) throw new FleetError("VERIFY_FAILED", `the output's ${stream.kind} is empty`);
    const sources = plan.source.facts.streams.filter(({ kind }) => kind === stream.kind);
    const lengths = sources.flatMap((source) => lengthIn(input, source, "last"));
    if (!plan.keepsLength || isStill(made) || lengths.length === 0) continue;
    const expected = Math.min(...lengths);
    if (seconds >= expected - slackSeconds) continue;
    const message = `the output's ${stream.kind} is ${showSeconds(seconds)} long, not ${showSeconds(expected)}`;
    throw new FleetError("VERIFY_FAILED", message);
  }
}
