import type { Size } from "../plan/plan.ts";
import { untagging } from "../probe/colour.ts";
import { cropping } from "../probe/crop.ts";
import type { VideoStream } from "../probe/facts.ts";
import { turningFilters } from "../probe/orientation.ts";
import { jpegFilters } from "./jpeg.ts";

// Browsers would obey a video's own curve in a PNG, and show it lighter than they show the video.
const untagged = ["sidedata=mode=delete", "setparams=color_primaries=unknown:color_trc=unknown"];

/** `filters` begin with RGB. */
export const thumbnailFormats = {
  jpg: { codec: "mjpeg", container: "jpeg_pipe", filters: jpegFilters, options: { q: 3 } },
  png: { codec: "png", container: "png_pipe", filters: untagged, options: { pred: "mixed" } },
  // Given RGB, libwebp converts it in the way that its decoders undo.
  webp: {
    codec: "webp",
    container: "webp_pipe",
    filters: [...untagged, "format=bgra"],
    options: { quality: 80 },
  },
};

/** Gives its transparency back to a picture that the filters in `overBlack` lay over black. */
export function withAlpha(stream: VideoStream, { width, height }: Size, overBlack: string[]): string[] {
  const upright = [...untagging(stream.colour), ...cropping(stream), ...turningFilters(stream)];
  const alpha = [...upright, "format=rgba", "alphaextract", `scale=${width}:${height}`, "setsar=1"];
  const graph = [
    "split[colour][clear]",
    `[clear]${alpha.join(",")},split[alpha][grey];[grey]format=gbrp[share]`,
    `[colour]${overBlack.join(",")}[flat]`,
    // In ffmpeg 9, unpremultiply does nothing to frames that premultiply has not marked.
    "[flat][share]blend=all_mode=divide[full];[full][alpha]alphamerge",
  ];
  return [graph.join(";")];
}
