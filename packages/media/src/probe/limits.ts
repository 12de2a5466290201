import { FleetError } from "@ffleet/job";
import type { Size } from "../plan/plan.ts";
import type { MediaFacts } from "./facts.ts";

/** Well above real use. Beyond them a file is more likely forged or broken, and would hold a core for days. */
const limits = { hours: 48, pixelsASide: 16_384, streams: 256, channels: 64 };

function excessSize({ width, height }: Size): string | undefined {
  if (Math.max(width, height) <= limits.pixelsASide) return undefined;
  return `is ${width}x${height}; the limit is ${limits.pixelsASide} pixels a side`;
}

function excess({ seconds = 0, streams }: MediaFacts): string | undefined {
  if (seconds > limits.hours * 3600) {
    return `lasts ${(seconds / 3600).toFixed(1)} hours; the limit is ${limits.hours} hours`;
  }
  if (streams.length > limits.streams) return `has ${streams.length} streams; the limit is ${limits.streams}`;
  for (const stream of streams) {
    if (stream.kind === "audio" && stream.channels > limits.channels) {
      return `has ${stream.channels} channels; the limit is ${limits.channels}`;
    }
    if (stream.kind !== "video") continue;
    const width = Math.round(stream.width * Math.max(1, stream.pixelShape));
    const problem = excessSize({ width, height: stream.height });
    if (problem) return problem;
  }
  return undefined;
}

function refuse(problem: string | undefined): void {
  if (problem) throw new FleetError("INPUT_UNREADABLE", `the input ${problem}`);
}

export function checkLimits(facts: MediaFacts): void {
  refuse(excess(facts));
}

export function checkSizeLimit(size: Size): void {
  refuse(excessSize(size));
}
