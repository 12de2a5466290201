import type { Size } from "../plan/plan.ts";
import { type PlanContext, requireVideo } from "../plan/streams.ts";
import type { VideoStream } from "../probe/facts.ts";
import { pictureFilters, scalerMatrix } from "../video/filters.ts";
import { displaySize } from "../video/geometry.ts";
import { editedPicture, madeColour, rateOf } from "./facts.ts";
import { framedSpans } from "./picture.ts";
import type { Footage, Span, TimelinePicture } from "./timeline.ts";

/** The largest size inside a frame that has a picture's shape. One that is nearly the frame's fills it. */
function sizeInside(stream: VideoStream, frame: Size): Size {
  const shown = displaySize(stream);
  const scale = Math.min(frame.width / shown.width, frame.height / shown.height);
  const side = (own: number, full: number) =>
    own * scale > 0.98 * full ? full : Math.max(2, 2 * Math.round((own * scale) / 2));
  return { width: side(shown.width, frame.width), height: side(shown.height, frame.height) };
}

/** An addition's picture, in the frame and the colours of the input's. */
export function fitted(context: PlanContext, main: VideoStream, frame: Size): Footage {
  const { source, abilities } = context;
  const stream = requireVideo(context);
  const [from, to] = [stream, main].map(scalerMatrix);
  const filters = [
    ...pictureFilters(stream, sizeInside(stream, frame), abilities),
    // The scaler would go by way of RGB, at several times the cost.
    ...(from === to ? [] : [`colormatrix=${from}:${to}`]),
    `pad=${frame.width}:${frame.height}:-1:-1`,
    "sidedata=mode=delete",
  ];
  return { source, stream, filters };
}

export function pictureOf(
  spans: Span[],
  { source, abilities }: PlanContext,
  stream: VideoStream,
  size: Size,
): TimelinePicture {
  const footage = { source, stream, filters: pictureFilters(stream, size, abilities) };
  const rate = rateOf(stream);
  const frames = framedSpans(spans, { rate, footage }).at(-1)?.to ?? 1;
  const { matrix, primaries = "unknown", transfer = "unknown" } = madeColour(stream);
  const tagging = `setparams=range=tv:colorspace=${matrix}:color_primaries=${primaries}:color_trc=${transfer}`;
  return { stream: editedPicture(stream, size, frames), rate, footage, tagging };
}
