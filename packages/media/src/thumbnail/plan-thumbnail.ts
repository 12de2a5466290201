import { contentTypeOf, FleetError, pictureEncoders, type ResolvedOptions } from "@ffleet/job";
import { toExcerpt } from "../contents/pictures.ts";
import { pictureConversion } from "../picture/memory.ts";
import { audioCost, videoCost, withMemory } from "../plan/cost.ts";
import type { ThumbnailPlan, VideoTrack } from "../plan/plan.ts";
import { showSeconds, statedSeconds } from "../plan/range.ts";
import { delayOf, type PlanContext, requireVideo } from "../plan/streams.ts";
import { isStill, type MediaFacts, type VideoStream } from "../probe/facts.ts";
import { deinterlacing, pictureFilters } from "../video/filters.ts";
import { fitSize } from "../video/geometry.ts";
import { thumbnailFormats, withAlpha } from "./formats.ts";
import { rgbFilters } from "./jpeg.ts";

/** Where in a video to look. Its very start is tried last, being most often a fade or a logo. */
const firstPart = 0.1;
const laterParts = [0.25, 0.5, 0.75, 0.9, 0.99, 0];

type Options = ResolvedOptions<"thumbnail">;

/** The time of the first frame to try, in a video of this start and length. */
export function firstTime({ at }: Options, seconds: number, start = 0): number {
  return typeof at === "number" ? at : start + seconds * (at ? Number.parseFloat(at) / 100 : firstPart);
}

function timesToTry(stream: VideoStream, facts: MediaFacts, options: Options): ThumbnailPlan["times"] {
  const { at } = options;
  const end = isStill(facts) ? 0 : (facts.seconds ?? Infinity);
  if (typeof at === "number" && at > end) {
    throw new FleetError(
      "NO_USABLE_STREAM",
      `the option at is ${showSeconds(at)}, but the input ends at ${showSeconds(end)}`,
    );
  }
  if (isStill(facts)) return [0];
  const [start, seconds] = [delayOf(stream, facts), statedSeconds(stream, facts) ?? 0];
  const later = at === undefined ? laterParts.map((part) => start + part * seconds) : [];
  return [firstTime(options, seconds, start), ...later];
}

/** The `thumbnail` preset. */
export function planThumbnail(context: PlanContext, options: Options): ThumbnailPlan {
  const { source, ledger } = context;
  const stream = requireVideo(context);
  const times = timesToTry(stream, source.facts, options);
  const size = fitSize(stream, options.maxHeight);
  const { format = "jpg" } = options;
  const { codec, filters: last, options: settings } = thumbnailFormats[format];
  const isClear = format !== "jpg" && (stream.alpha === "inside" || stream.alpha === "beside");
  // A drawing on a clear ground is mostly made for paper or a white page, and a video for a black screen.
  const ground = !isClear && (isStill(source.facts) || stream.frameCount === 1) ? "white" : "black";
  const rgb = [...pictureFilters(stream, size, context.abilities, ground), ...rgbFilters(stream)];
  const filters = [...(isClear ? withAlpha(stream, size, rgb) : rgb), ...last];
  const video: VideoTrack = {
    stream,
    codec,
    deinterlacing: deinterlacing(stream, source.facts.container),
    filters: [],
    reference: [...rgb, ...toExcerpt("bt601", "pc")],
    renditions: [{ ...size, filters, encoder: { name: pictureEncoders[format], options: settings } }],
  };
  const cost = videoCost(video, "veryfast", audioCost([]));
  // One picture needs none of the frames that a video's decoder keeps.
  const { memory } = isStill(source.facts)
    ? withMemory(audioCost([]), pictureConversion(stream, size, [...rgb, ...last], source.isPipelined))
    : cost;
  const unlessBlack = times.length > 1 ? ", or another if that is black" : "";
  ledger.note(stream, `the frame at ${showSeconds(times[0])}${unlessBlack}, at ${size.width}x${size.height}`);
  return {
    kind: "thumbnail",
    action: "transcode",
    mediaSeconds: undefined,
    ...ledger.close(),
    cost: { ...cost, memory, maxCores: 1 },
    source,
    video,
    audio: [],
    subtitles: [],
    times,
    format,
    output: {
      name: `output.${format}`,
      contentType: contentTypeOf(format),
      muxing: ["-f", "image2", "-update", "1"],
    },
  };
}
