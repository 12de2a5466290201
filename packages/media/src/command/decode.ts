import type { AudioTrack, Source } from "../plan/plan.ts";
import type { Stream, VideoStream } from "../probe/facts.ts";
import { fullLog, nowhere, openSource, quietLog, threadArguments } from "./input.ts";
import { mapSound } from "./tracks.ts";

// These read a source and write no file, to hear what decoders and filters say of it.

/** Decodes every frame of these streams. */
export function decodeCommand(source: Source, streams: Stream[]): string[] {
  const maps = streams.flatMap(({ index }) => ["-map", `0:${index}`]);
  return [...fullLog, ...threadArguments(1), ...openSource(source), ...maps, ...nowhere];
}

/** About a CPU-second of decoding. Beyond that, decoding every frame would take many times as long as the copy itself. */
const mostTrialPixels = 200e6;

export function isLargeForTrial(stream: Stream): boolean {
  const frames = stream.extent?.packets ?? Infinity;
  return stream.kind === "video" && frames * stream.width * stream.height > mostTrialPixels;
}

/**
 * Tries the streams that are to be copied on their decoders, with the video first and each as an output of its own.
 * Of a large video, only the keyframes are decoded and the other frames' headers are read.
 */
export function trialCommand(source: Source, streams: Stream[]): string[] {
  return [
    [...fullLog, ...threadArguments(1), "-skip_loop_filter:v", "all"],
    streams.some(isLargeForTrial) ? ["-skip_frame:v", "nokey"] : [],
    openSource(source),
    ...streams.map(({ index }) => ["-map", `0:${index}`, ...nowhere]),
  ].flat();
}

/** The types of the NAL units that hold IDR frames. Every keyframe of AV1 is one at which a decoder can start. */
const idrTypes: Record<string, string | undefined> = { h264: "5", hevc: "19|20" };

/** Logs a line that begins with "0," for each IDR frame in a stream's first `seconds`. */
export function idrListCommand(
  source: Source,
  { index, codec }: VideoStream,
  seconds?: number,
): string[] | undefined {
  const types = idrTypes[codec];
  if (!types) return undefined;
  return [
    [...quietLog, ...threadArguments(1), ...(seconds ? ["-t", String(seconds)] : []), ...openSource(source)],
    [
      "-map",
      `0:${index}`,
      "-c",
      "copy",
      "-bsf:v",
      `filter_units=pass_types=${types}`,
      "-f",
      "framecrc",
      "pipe:2",
    ],
  ].flat();
}

/** An output that logs the peak of a track at its new rate, in floats that nothing clips. */
export function peakOutput({ stream, sampleRate }: AudioTrack, input: number): string[] {
  const filters = [
    "aformat=sample_fmts=fltp",
    `aresample=${sampleRate}:osf=fltp`,
    `astats@input${input}=measure_perchannel=none:measure_overall=Peak_level`,
  ];
  return [...mapSound(stream, input, filters), ...nowhere];
}

export function peakCommand(source: Source, track: AudioTrack): string[] {
  return [...fullLog, ...threadArguments(1), ...openSource(source), ...peakOutput(track, 0)];
}
