import * as z from "zod";
import { qualities, speeds, videoEncoders } from "../encoders.ts";
import { extensionOf } from "../location.ts";
import { refuse } from "../validate.ts";
import { definePreset } from "./definition.ts";
import { chunkSeconds, hardware } from "./video.ts";

/** SSIM against the original: the mean, and that of the worst 16 frames in a row. */
export interface QualityFloor {
  mean: number;
  worst: number;
}

/** The worst may have twice the distortion of the mean. */
export const qualityFloors: Record<(typeof qualities)[number], QualityFloor> = {
  high: { mean: 0.985, worst: 0.97 },
  medium: { mean: 0.975, worst: 0.95 },
  low: { mean: 0.96, worst: 0.92 },
};

/** The containers that hold each codec, by their extensions. */
const formats = {
  hevc: ["mkv", "mp4", "m4v", "mov", "ts", "m2ts", "mts"],
  av1: ["mkv", "mp4", "m4v", "webm"],
} as const;

const options = z
  .strictObject({
    codec: z.enum(["hevc", "av1"]).default("hevc").describe("The video codec"),
    quality: z.enum(qualities).default("high").describe("The measured quality that the result must have"),
    minSaving: z
      .number()
      .min(0)
      .lt(1)
      .default(0.15)
      .describe("Leave a file as it is unless it gets smaller by this share"),
    speed: z.enum(speeds).default("medium").describe("Slower speeds make smaller files"),
    hardware: hardware
      .default("never")
      .describe("auto uses a hardware encoder, which is quicker and saves less"),
    format: z
      .enum([...formats.hevc, "webm"])
      .default("mkv")
      .describe("The container; by default the input's, if that can hold the codec"),
    chunkSeconds,
  })
  .superRefine(({ codec, format }, context) => {
    const held: readonly string[] = formats[codec];
    if (held.includes(format)) return;
    const message = `expected a container that holds ${codec}: ${held.join(", ")}`;
    refuse(context, ["format"], message, format);
  });

export const shrink = definePreset({
  description: "the same file with smaller video, at a measured quality",
  options,
  refusesEdit: true,
  makes: ({ format }) => ({ extension: format }),
  succeeds({ codec }, input) {
    const held: readonly string[] = formats[codec];
    return held.includes(extensionOf(input)) ? extensionOf(input) : "mkv";
  },
  encoders: ({ codec }) => [videoEncoders[codec].name],
  filters: ["ssim"],
  facts: [],
});
