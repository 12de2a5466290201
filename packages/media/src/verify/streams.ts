import { FleetError } from "@ffleet/job";
import { nameOf } from "../plan/ledger.ts";
import type { Plan } from "../plan/plan.ts";
import { type MediaFacts, type Stream, videoStreams } from "../probe/facts.ts";
import { whyUnplayable } from "../video/playable.ts";
import { pairUp } from "./lengths.ts";

/** With this many packets given to a decoder, no frame at all means a dead stream. */
const tellingSample = 10;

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
    if (made && made.sample.packets >= tellingSample && made.sample.frames === 0) {
      yield `${nameOf(track.stream)} does not decode at its end`;
    }
  }
  for (const video of videoStreams(output)) {
    const why = video.codec === "mjpeg" ? undefined : whyUnplayable(video);
    if (why) yield `browsers would not play the video that came out: ${why}`;
  }
}

/** Throws VERIFY_FAILED unless the output has each planned stream, in the planned form. */
export function checkStreams(plan: Plan, output: MediaFacts): void {
  const [problem] = problemsOf(plan, output);
  if (problem) throw new FleetError("VERIFY_FAILED", problem);
}

/** What to decode of an output while probing it. Encoding proves a stream alive, but copying does not. */
export function outputSample(plan: Plan): { interval?: string; keyframesOnly?: boolean } {
  const isEncoded = (parts: { encoder?: unknown }[] = []) => parts.every(({ encoder }) => encoder);
  const keyframesOnly = isEncoded(plan.video?.renditions);
  if (keyframesOnly && isEncoded(plan.audio)) return {};
  return { interval: `${Math.max(0, (plan.mediaSeconds ?? 0) - 0.5).toFixed(3)}%+#40`, keyframesOnly };
}
