import * as z from "zod";
import { location } from "../location.ts";
import { refuse } from "../validate.ts";
import { definePreset } from "./definition.ts";
import {
  checkVideoOptions,
  pictureAndSoundEncoders,
  videoFilters,
  videoInputs,
  videoOptions,
  withoutTracks,
} from "./video.ts";

/** What shapes or cuts a picture cannot apply to one that is taken as it is. */
function checkPictureFrom(
  options: z.output<typeof videoOptions> & { pictureFrom?: string },
  context: z.RefinementCtx,
): void {
  if (options.pictureFrom === undefined) return;
  const { crf, maxBitrate, start, duration, watermark, aspect, subtitles, copy } = options;
  const shaping = [crf, maxBitrate, start, duration, watermark, aspect, subtitles?.find(({ burn }) => burn)];
  if (shaping.every((value) => value === undefined) && copy === "auto") return;
  const message =
    "expected no crf, maxBitrate, start, duration, watermark, aspect, burn or copy=never beside it, because pictureFrom copies the video unchanged";
  refuse(context, ["pictureFrom"], message);
}

/** Segments are cut from the whole input, at keyframes that the encoder is told to make. */
function checkSeekable(
  options: z.output<typeof videoOptions> & { pictureFrom?: string; seekable?: boolean },
  context: z.RefinementCtx,
): void {
  const { seekable, start, duration, pictureFrom, audio, chunkSeconds, codec } = options;
  const isWhole = [start, duration, pictureFrom, audio].every((value) => value === undefined);
  if (!seekable || (isWhole && chunkSeconds !== 0 && codec !== "av1")) return;
  const message = "expected no start, duration, pictureFrom, audio, chunkSeconds=0 or codec=av1 beside it";
  refuse(context, ["seekable"], message);
}

const options = videoOptions
  .extend({
    pictureFrom: location
      .optional()
      .describe("An existing hls output of this input, from which to copy the video instead of encoding it"),
    seekable: z
      .boolean()
      .optional()
      .describe(
        "Encode in short segments, starting where viewers are; the library uses it for playing at once",
      ),
  })
  .superRefine(checkVideoOptions)
  .superRefine(checkPictureFrom)
  .superRefine(checkSeekable);

export const web = definePreset({
  description: "MP4 that plays in every browser",
  options,
  inputs: { ...videoInputs, pictureFrom: "folder" },
  withoutLabels: withoutTracks,
  plays: "video",
  makes: () => ({ extension: "mp4" }),
  encoders: pictureAndSoundEncoders,
  filters: ["scale"],
  filtersFor: videoFilters,
  facts: ["durationSeconds", "width", "height"],
});
