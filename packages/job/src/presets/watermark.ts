import * as z from "zod";
import { location } from "../location.ts";

const share = z.number().gt(0).max(1);

export const watermark = z
  .strictObject({
    image: location.describe("A PNG, JPEG, WebP, GIF, BMP or TIFF picture"),
    position: z
      .enum(["top-left", "top-right", "bottom-left", "bottom-right", "center"])
      .default("bottom-right"),
    size: share.default(0.15).describe("Its width, as a fraction of the video's displayed width"),
    opacity: share.default(1),
  })
  .describe("A picture that is drawn on every frame");
