import { FleetError, type ResolvedOptions } from "@ffleet/job";
import { audioCost, videoCost } from "../plan/cost.ts";
import type { FrameTap, Size, TapPlan } from "../plan/plan.ts";
import { showSeconds, statedSeconds } from "../plan/range.ts";
import { delayOf, type PlanContext } from "../plan/streams.ts";
import { tapFrames } from "../tap/frames.ts";
import { fitWidth } from "../video/geometry.ts";
import { requireMovingPicture } from "../video/tracks.ts";
import { sheetPattern, storyboardFolder } from "./sheets.ts";

export interface StoryboardPlan extends TapPlan {
  kind: "storyboard";
  mediaSeconds: number;
  tap: FrameTap;
}

/** The tiles lie on disk as raw frames, at a byte and a half a pixel, until the sheets are made. */
const most = { tiles: 10_000, pixels: 1e9 };

/** Up to 100 tiles while that leaves them under 10 s apart, and never more than 1000. */
function intervalFor(seconds: number): number {
  return [1, 2, 5].find((interval) => seconds / interval <= 100) ?? Math.max(10, Math.ceil(seconds / 1000));
}

function checkCount(count: number, { width, height }: Size): void {
  const limit = Math.min(most.tiles, Math.floor(most.pixels / (width * height)));
  if (count <= limit) return;
  const message = `the storyboard would have ${count} tiles of ${width}x${height}, and the limit is ${limit}`;
  throw new FleetError("INPUT_OVER_LIMIT", `${message}; set a longer interval`);
}

/** The `storyboard` preset. */
export function planStoryboard(context: PlanContext, options: ResolvedOptions<"storyboard">): StoryboardPlan {
  const { source, ledger } = context;
  const stream = requireMovingPicture(context);
  const pictureEnd = delayOf(stream, source.facts) + (statedSeconds(stream, source.facts) ?? 0);
  const mediaSeconds = Math.max(pictureEnd, source.facts.seconds ?? 0);
  const interval = options.interval ?? intervalFor(pictureEnd);
  // A file often outlasts a round length by a frame of sound, which deserves no tile.
  const count = Math.max(1, Math.ceil((pictureEnd - 0.05) / interval));
  const size = fitWidth(stream, options.width);
  checkCount(count, size);
  const tap = tapFrames(stream, { ...size, interval, count }, context);
  ledger.note(
    stream,
    `a frame every ${showSeconds(interval)}, as ${count} tiles of ${size.width}x${size.height}`,
  );
  return {
    kind: "storyboard",
    action: "transcode",
    mediaSeconds,
    ...ledger.close(),
    // Only the few frames that are picked pass the filters, so the cost is that of decoding.
    cost: videoCost({ ...tap.video, filters: [] }, "veryfast", audioCost([])),
    source,
    audio: [],
    subtitles: [],
    tap,
    output: {
      name: `${storyboardFolder}/${sheetPattern}`,
      contentType: "text/vtt",
      muxing: ["-f", "image2", "-start_number", "0"],
    },
  };
}
