import { contentTypeOf, FleetError, pictureEncoders, type ResolvedOptions } from "@ffleet/job";
import { audioCost, videoCost } from "../plan/cost.ts";
import type { Plan, VideoTrack } from "../plan/plan.ts";
import { rangeSeconds } from "../plan/range.ts";
import type { PlanContext } from "../plan/streams.ts";
import { fitWidth } from "../video/geometry.ts";
import { encodedVideo, requireMovingPicture } from "../video/tracks.ts";

export interface AnimationPlan extends Plan {
  kind: "animation";
  format: "gif" | "webp";
  video: VideoTrack & Required<Pick<VideoTrack, "steady">>;
}

/** The frames lie on disk until the file is made, at a byte and a half a pixel. A GIF of so many is over 100 MB. */
const mostPixels = 5e8;

const formats = {
  gif: { codec: "gif", options: {} },
  webp: { codec: "webp_anim", options: { quality: 75 } },
};

/** The `animation` preset. */
export function planAnimation(context: PlanContext, options: ResolvedOptions<"animation">): AnimationPlan {
  const { source, range, ledger } = context;
  const { format } = options;
  const stream = requireMovingPicture(context);
  const size = fitWidth(stream, options.width);
  const mediaSeconds = rangeSeconds(source.facts, range) ?? 0;
  // One frame would be no animation.
  const rate = Math.min(50, Math.max(Math.min(options.frameRate, stream.frameRate), 2 / mediaSeconds));
  const [frames, limit] = [
    Math.round(mediaSeconds * rate),
    Math.floor(mostPixels / size.width / size.height),
  ];
  if (frames > limit) {
    const message = `the animation would have ${frames} frames of ${size.width}x${size.height}, and the limit is ${limit}`;
    throw new FleetError("INPUT_OVER_LIMIT", `${message}; set a shorter duration`);
  }
  const encoder = { name: pictureEncoders[format], options: formats[format].options };
  const encoding = { codec: formats[format].codec, encoder, why: `${frames} frames` };
  const video = { ...encodedVideo(stream, [size], encoding, context), steady: { rate, keyframeInterval: 1 } };
  return {
    kind: "animation",
    format,
    action: "transcode",
    mediaSeconds,
    ...ledger.close(),
    cost: { ...videoCost(video, "veryfast", audioCost([])), maxCores: 1 },
    source,
    range,
    video,
    audio: [],
    subtitles: [],
    output: {
      name: `output.${format}`,
      contentType: contentTypeOf(format),
      muxing: ["-f", format, "-loop", "0"],
    },
  };
}
