import type { ResolvedOptions } from "@ffleet/job";
import { dubStreams } from "../audio/dubs.ts";
import { mp4ChapterArguments } from "../plan/chapters.ts";
import { withMemory } from "../plan/cost.ts";
import type { StreamPicture, VideoTrack, WebPlan } from "../plan/plan.ts";
import { chooseAudio, type PlanContext } from "../plan/streams.ts";
import { tagRemovals } from "../plan/tags.ts";
import type { VideoStream } from "../probe/facts.ts";
import { cueMemory } from "../subtitles/tracks.ts";
import { aspectFor, inAspect } from "./aspect.ts";
import { whyEncodeVideo, whyNoCopies } from "./copy.ts";
import { videoEncoder, withParameters } from "./encoders.ts";
import { finishVideo } from "./finish.ts";
import { fitSize } from "./geometry.ts";
import { projectionArguments } from "./projection.ts";
import { stillStream } from "./still.ts";
import { videoFromStream } from "./stream-picture.ts";
import { browserAudio, copiedVideo, encodedVideo, requireMovingPicture, type VideoFiles } from "./tracks.ts";

function planVideo(stream: VideoStream, options: ResolvedOptions<"web">, context: PlanContext): VideoTrack {
  const aspect = stream.still ? undefined : aspectFor(stream, options);
  const size = fitSize(inAspect(stream, aspect), options.maxHeight);
  const why = whyEncodeVideo(stream, size, options, context);
  if (!why) return copiedVideo(stream, context);
  const plain = videoEncoder(options);
  // MP4 sums a track's length from decoding times. With B-frames at uneven times, that falls short.
  const encoder = stream.isVariableRate
    ? withParameters(plain, (known) =>
        [known.noBFrames, known.rate(stream.frameRate)].filter(Boolean).join(":"),
      )
    : plain;
  const ceilingFor = () => options.maxBitrate;
  return encodedVideo(stream, [size], { codec: options.codec, encoder, ceilingFor, aspect, why }, context);
}

export interface WebFiles extends VideoFiles {
  picture?: StreamPicture;
}

/** The `web` preset. */
export function planWeb(
  context: PlanContext,
  options: ResolvedOptions<"web">,
  { picture, ...files }: WebFiles = {},
): WebPlan {
  const { source, ledger } = context;
  const stream = (!picture && stillStream(context, options, files.still)) || requireMovingPicture(context);
  const video = picture
    ? videoFromStream(stream, picture, options, context)
    : planVideo(stream, options, context);
  const audio = chooseAudio(context, options.audioLanguage, dubStreams(files.audio, context)).map((track) =>
    browserAudio(track, { mustEncode: whyNoCopies(options, context), maxChannels: 6 }, context),
  );
  const plan = finishVideo(
    video,
    audio,
    { files, speed: options.speed, subtitleFormat: "mov_text" },
    context,
  );
  const muxing = [
    // Later versions of ffmpeg stop copying the file's tags once those of its streams are turned off.
    ["-map_metadata:g", "0:g"],
    tagRemovals(source.facts.tags, ledger),
    mp4ChapterArguments(context),
    projectionArguments(stream),
    ["-f", "mp4", "-movflags", "+faststart"],
  ].flat();
  return {
    kind: "web",
    ...plan,
    ...ledger.close(),
    cost: withMemory(plan.cost, cueMemory(plan.subtitles)),
    picture,
    chunkSeconds: options.chunkSeconds,
    isSeekable: options.seekable && !stream.still,
    output: { name: "output.mp4", contentType: "video/mp4", muxing },
  };
}
