import * as z from "zod";
import { definePreset } from "./definition.ts";
import {
  checkVideoOptions,
  height,
  pictureAndSoundEncoders,
  videoFilters,
  videoInputs,
  videoOptions,
  withoutTracks,
} from "./video.ts";

const options = videoOptions
  .extend({
    heights: z
      .array(height)
      .min(1)
      .max(8)
      .default([1080, 720, 480, 360])
      .describe("The size of each rendition, in pixels on the short side"),
    progressive: z.boolean().default(false).describe("Publish a playable playlist while still encoding"),
  })
  .superRefine(checkVideoOptions);

export const hls = definePreset({
  description: "A folder of fMP4 segments and playlists",
  options,
  inputs: videoInputs,
  withoutLabels: withoutTracks,
  plays: "video",
  makes: () => ({ index: "index.m3u8" }),
  encoders: pictureAndSoundEncoders,
  filters: ["scale"],
  filtersFor: videoFilters,
  facts: ["durationSeconds", "width", "height"],
});
