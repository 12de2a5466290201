import { quietLog, threadArguments, time } from "../command/input.ts";
import { frameTimingArguments, videoArguments } from "../command/tracks.ts";
import { referenceFilters, referenceOutput } from "../contents/pictures.ts";
import type { Rendition, VideoTrack } from "../plan/plan.ts";
import { withParameters } from "./encoders.ts";
import { heldFrames } from "./still.ts";

// A still on which nothing changes is encoded for one group of pictures, which the output then holds copies of.

const clipName = "repeated.mp4";

/** An MP4's keyframes. Each holds the whole picture, and the frames between them next to nothing. */
const usualSeconds = 5;

/** The same track, as copies of a clip. */
export function withRepeats(video: VideoTrack): VideoTrack {
  const { stream, steady, staged = [] } = video;
  const frames = Math.min(
    steady?.keyframeInterval ?? usualSeconds * stream.frameRate,
    stream.frameCount ?? 1,
  );
  const seconds = frames / stream.frameRate;
  const repeated = ({ encoder, filters, ...rest }: Rendition) => ({
    ...rest,
    // One frame is drawn on and scaled, and only then repeated.
    filters: [...filters, ...heldFrames(0, frames)],
    // A copy can then end at any frame.
    encoder: encoder && withParameters(encoder, (known) => known.noBFrames),
  });
  const [top, ...smaller] = video.renditions;
  const clip: VideoTrack = {
    ...video,
    stream: { ...stream, start: 0, frameCount: 1 },
    steady: undefined,
    renditions: [repeated(top), ...smaller.map(repeated)],
  };
  const excerpting = referenceFilters(clip, { start: 0, end: 1 / stream.frameRate, last: seconds });
  const { own, excerpts = [] } = videoArguments(clip, 1, excerpting, { origin: 0, from: 0 });
  const command = [
    ["-y", ...quietLog, ...threadArguments(1)],
    [...own, ...frameTimingArguments(clip), "-f", "mp4", clipName],
    [...excerpts, ...referenceOutput],
  ].flat();
  return { ...video, repeats: seconds, staged: [...staged, { name: clipName, what: "the still", command }] };
}

/** Opens the clip, which lasts `repeats` seconds, often enough for `seconds` that begin at `delay`. */
export function repeatInput(repeats: number, seconds: number, delay: number): string[] {
  const loops = Math.floor(seconds / repeats);
  return ["-stream_loop", String(loops), "-itsoffset", time(delay), "-f", "mov", "-i", `file:${clipName}`];
}
