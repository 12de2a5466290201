import type { Size } from "../plan/plan.ts";
import type { VideoStream } from "../probe/facts.ts";

export function hasSquarePixels({ pixelShape }: VideoStream): boolean {
  return Math.abs(pixelShape - 1) <= 0.01;
}

export function isSideways({ rotation, orientation = 1 }: VideoStream): boolean {
  return rotation === 90 || rotation === 270 || orientation >= 5;
}

/** The size of the frames that filters get: ffmpeg has turned them upright by then. */
export function uprightSize(stream: VideoStream, width = stream.width): Size {
  return isSideways(stream) ? { width: stream.height, height: width } : { width, height: stream.height };
}

/** The size at which a player shows the stream. */
export function displaySize(stream: VideoStream): Size {
  return uprightSize(stream, hasSquarePixels(stream) ? stream.width : stream.width * stream.pixelShape);
}

export function shortSide({ width, height }: Size): number {
  return Math.min(width, height);
}

/** The displayed shape in square pixels and even sides, with a short side of at most `maxHeight`. */
export function fitSize(stream: VideoStream, maxHeight = Infinity): Size {
  const shown = displaySize(stream);
  const evenBelow = (side: number) => Math.max(2, 2 * Math.floor(side / 2 + 1e-6));
  const scale = Math.min(1, evenBelow(maxHeight) / shortSide(shown));
  const fit = (side: number) => Math.min(Math.max(2, 2 * Math.round((side * scale) / 2)), evenBelow(side));
  return { width: fit(shown.width), height: fit(shown.height) };
}

export function isSameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

/** The displayed shape in square pixels and even sides, at most `maxWidth` across. */
export function fitWidth(stream: VideoStream, maxWidth: number): Size {
  const shown = fitSize(stream);
  const width = Math.min(shown.width, maxWidth - (maxWidth % 2));
  return { width, height: Math.max(2, 2 * Math.round((shown.height * width) / shown.width / 2)) };
}
