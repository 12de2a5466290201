import { FleetError } from "@ffleet/job";
import { openSource } from "../command/input.ts";
import { videoStreams } from "../probe/facts.ts";
import { commandArguments } from "./arguments.ts";
import type { CommandPlan } from "./plan.ts";

// Only ffmpeg knows which streams an operator's arguments take. It says so at a level of its log that would bury the
// cause of a failure, so it is asked in a run of its own, and only where the answer matters.

/** Runs the arguments on a moment of the source. Its output is to be thrown away. */
export function mappingCommand(plan: CommandPlan): string[] {
  const moment = ["-t", "0.01"];
  const overrides = [...plan.overrides, "-v", "level+info", ...moment];
  return commandArguments({ ...plan, overrides }, 1, [...moment, ...openSource(plan.source)]);
}

/** Reads the log of a `mappingCommand`. */
export class StreamMapping {
  /** The indexes of the source's streams that reach the output, be it through a mix or an overlay. */
  readonly used = new Set<number>();
  /** For those that go straight to a stream of the output, its index. */
  readonly pairs: { from: number; to: number; isCopied: boolean }[] = [];

  add(line: string): void {
    const [, from, to] = /^\[info\] {3}Stream #0:(\d+)(?: \(.*\))? -> (?:#0:(\d+))?/.exec(line) ?? [];
    if (from) this.used.add(Number(from));
    if (to) this.pairs.push({ from: Number(from), to: Number(to), isCopied: line.endsWith("(copy)") });
  }
}

/** Whether arguments that suit other files could make a wrong output of this source. */
export function needsMapping({ source, command, isComparable }: CommandPlan): boolean {
  const isAwkward = source.facts.streams.some((stream) => stream.isTrimmed || "tiles" in stream);
  return isAwkward && isComparable && command.operator !== undefined;
}

/** ffmpeg takes a codec's name for its usual encoder, but under this one it has an experimental encoder too. */
const usualEncoders: Record<string, string | undefined> = { opus: "libopus" };

/** The plan with each trimmed stream that it would copy encoded instead, in the same codec. */
export function withMapping(plan: CommandPlan, { used, pairs }: StreamMapping): CommandPlan {
  const { facts } = plan.source;
  const tiles = videoStreams(facts)[0]?.tiles?.streams ?? [];
  if (tiles.some((tile) => !used.has(tile))) {
    const message = `the input is a photo in ${tiles.length} tiles, which the preset's arguments do not put together`;
    throw new FleetError("NO_USABLE_STREAM", message);
  }
  const encoders = pairs.flatMap(({ from, to, isCopied }) => {
    const { codec = "", isTrimmed } = facts.streams.find(({ index }) => index === from) ?? {};
    return isCopied && isTrimmed ? [`-c:${to}`, usualEncoders[codec] ?? codec] : [];
  });
  return { ...plan, overrides: encoders };
}
