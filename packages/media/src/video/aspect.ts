import type { ResolvedOptions } from "@ffleet/job";
import type { Abilities, Size } from "../plan/plan.ts";
import type { VideoStream } from "../probe/facts.ts";
import { matrixTag, pictureFilters } from "./filters.ts";
import { displaySize, shortSide } from "./geometry.ts";

type Options = Pick<ResolvedOptions<"web">, "aspect" | "fit">;

/** Another shape for a picture, which loses its edges or gets black bars. */
export interface Aspect {
  /** Width over height. */
  ratio: number;
  fit: "crop" | "pad";
}

const even = (pixels: number) => Math.max(2, 2 * Math.round(pixels / 2));

/** Undefined where the picture keeps its shape, as it does if it is within a pixel of the one asked for. */
export function aspectFor(stream: VideoStream, { aspect, fit = "crop" }: Options): Aspect | undefined {
  if (aspect === undefined) return undefined;
  const [across = 1, down = 1] = aspect.split(":").map(Number);
  const { width, height } = displaySize(stream);
  const ratio = across / down;
  return Math.abs(width - height * ratio) <= Math.max(1, ratio) ? undefined : { ratio, fit };
}

/** The stream as if it had been shot in that shape. A crop keeps all the pixels that fit, and bars keep its short side. */
export function inAspect(stream: VideoStream, aspect: Aspect | undefined): VideoStream {
  if (!aspect) return stream;
  const { ratio, fit } = aspect;
  const shown = displaySize(stream);
  const height =
    fit === "crop" ? Math.min(shown.height, shown.width / ratio) : shortSide(shown) / Math.min(1, ratio);
  const upright = { pixelShape: 1, rotation: 0, orientation: undefined };
  return { ...stream, ...upright, width: even(height * ratio), height: even(height) };
}

/** As `pictureFilters`, to a size of that shape. The picture stays in the middle. */
export function aspectFilters(
  stream: VideoStream,
  size: Size,
  aspect: Aspect | undefined,
  abilities: Abilities,
): string[] {
  if (!aspect) return pictureFilters(stream, size, abilities);
  const { width, height } = size;
  const shown = displaySize(stream);
  const scale = (aspect.fit === "crop" ? Math.max : Math.min)(width / shown.width, height / shown.height);
  return [
    ...pictureFilters(
      stream,
      { width: even(shown.width * scale), height: even(shown.height * scale) },
      abilities,
    ),
    aspect.fit === "crop" ? `crop=${width}:${height}` : `pad=${width}:${height}:-1:-1`,
    matrixTag(stream),
  ];
}
