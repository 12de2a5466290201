import { FleetError } from "@ffleet/job";
import { nameOf } from "../plan/ledger.ts";
import type { Plan } from "../plan/plan.ts";
import { type MediaFacts, type Stream, videoStreams } from "../probe/facts.ts";
import { whyUnplayable } from "../video/playable.ts";
import { pairUp } from "./lengths.ts";

function describe(stream: Stream | undefined): string {
  if (stream?.kind === "audio")
    return `${stream.codec}, ${stream.sampleRate} Hz, ${stream.channels} channels`;
  return stream?.kind === "video" ? `${stream.codec}, ${stream.width}x${stream.height}` : "missing";
}

function* problemsOf(plan: Plan, output: MediaFacts): Generator<string> {
  for (const [n, { track, made }] of pairUp(plan, output).entries()) {
    const size = plan.video?.renditions[n];
    const wanted =
      "channels" in track
        ? `${track.codec}, ${track.sampleRate} Hz, ${track.channels} channels`
        : `${track.codec}, ${size?.width}x${size?.height}`;
    if (describe(made) !== wanted) yield `${nameOf(track.stream)} came out ${describe(made)}, not ${wanted}`;
  }
  for (const video of videoStreams(output)) {
    const why = plan.output.contentType.startsWith("image/") ? undefined : whyUnplayable(video);
    if (why) yield `browsers would not play the video that came out: ${why}`;
  }
}

/** Throws VERIFY_FAILED unless the output has each planned stream, in the planned form. */
export function checkStreams(plan: Plan, output: MediaFacts): void {
  const [problem] = problemsOf(plan, output);
  if (problem) throw new FleetError("VERIFY_FAILED", problem);
}
