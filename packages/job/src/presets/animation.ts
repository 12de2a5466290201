import * as z from "zod";
import { pictureEncoders } from "../encoders.ts";
import { definePreset } from "./definition.ts";
import { range } from "./range.ts";

const options = z.strictObject({
  format: z
    .enum(["gif", "webp"])
    .default("gif")
    .describe("The format; by default that of the output's extension"),
  ...range,
  width: z.int().min(16).max(1920).default(480).describe("The most pixels across; never scales up"),
  // Browsers slow down a GIF whose frames last under 20 ms.
  frameRate: z.number().min(1).max(50).default(15).describe("The most frames a second"),
});

export const animation = definePreset({
  description: "A GIF or an animated WebP, which loops",
  options,
  makes: ({ format }) => ({ extension: format }),
  encoders: ({ format }) => [pictureEncoders[format]],
  filters: ["scale", "palettegen", "paletteuse"],
  filtersFor: { "interlaced input": ["bwdif"] },
  facts: ["durationSeconds", "width", "height"],
});
