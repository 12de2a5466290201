import { FleetError, type Warning } from "@ffleet/job";
import { nameOf } from "../plan/ledger.ts";
import type { Plan } from "../plan/plan.ts";
import { type MediaFacts, type Stream, videoStreams } from "../probe/facts.ts";
import { isHdr } from "../video/filters.ts";
import { hasSquarePixels } from "../video/geometry.ts";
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
    if (video.rotation !== 0 || video.isMirrored) yield "the picture is still marked as turned";
    if (!hasSquarePixels(video)) yield "the picture's pixels are not square";
    if (isHdr(video)) yield "the picture is still marked as HDR";
    if (!/^yuvj?420p$/.test(video.pixelFormat)) yield `the picture is ${video.pixelFormat}, not 8-bit 4:2:0`;
  }
}

/** Throws VERIFY_FAILED unless the output has each planned stream, in the planned form. */
export function checkStreams(plan: Plan, output: MediaFacts): void {
  const [problem] = problemsOf(plan, output);
  if (problem) throw new FleetError("VERIFY_FAILED", problem);
}

/** MP4 leaves out a subtitle track that has no cue, as can happen in a range. */
export function lostSubtitles(plan: Plan, output: MediaFacts): Warning[] {
  const lost = plan.subtitles.length - output.streams.filter(({ kind }) => kind === "subtitle").length;
  if (lost <= 0) return [];
  return [{ code: "STREAM_DROPPED", message: `dropped ${lost} of the subtitle tracks: they have no cues` }];
}

/** The part of an output to decode while probing it. Encoding proves a stream alive, but copying does not. */
export function sampleInterval(plan: Plan): string | undefined {
  const parts = [...plan.audio, ...(plan.video?.renditions ?? [])];
  if (parts.every((part) => part.encoder)) return undefined;
  return `${Math.max(0, (plan.mediaSeconds ?? 0) - 0.5).toFixed(3)}%+#40`;
}
