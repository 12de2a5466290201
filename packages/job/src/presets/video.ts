import * as z from "zod";
import { audioEncoders, speeds, type VideoCodec, videoCodecs, videoEncoders } from "../encoders.ts";
import { range } from "./range.ts";
import { language, subtitles } from "./subtitles.ts";
import { watermark } from "./watermark.ts";

/** The short side of the picture, so that portrait video keeps its size. */
export const height = z.int().min(16).max(16_384);

export const maxHeight = height.optional().describe("The most pixels on the short side; never scales up");

const expectedBitrate = 'expected a bitrate from 100k to 800M, such as "2500k" or "4M"';

/** In bits a second. */
const bitrate = z
  .union([z.number(), z.string()], { error: expectedBitrate })
  .transform((value) => Math.round(Number(String(value).replace(/k$/i, "e3").replace(/m$/i, "e6"))))
  .refine((bits) => bits >= 1e5 && bits <= 8e8, expectedBitrate);

/** What `web` and `hls` have in common. */
export const videoOptions = z.strictObject({
  codec: z.enum(videoCodecs).default("h264").describe("The video codec"),
  crf: z
    .int()
    .min(1)
    .max(63)
    .optional()
    .describe("Quality; lower is better. By default 23 for h264, 28 for hevc, 35 for av1"),
  speed: z.enum(speeds).default("veryfast").describe("Slower speeds make smaller files"),
  maxHeight,
  maxBitrate: bitrate
    .optional()
    .describe("The highest video bitrate, such as 4M; for hls, that of the largest rendition"),
  copy: z
    .enum(["auto", "never"])
    .default("auto")
    .describe("auto copies streams that need no encoding; never always encodes"),
  audioLanguage: language.optional().describe("The language of the default audio track, such as en"),
  subtitles: subtitles.optional(),
  watermark: watermark.optional(),
  ...range,
  chunkSeconds: z
    .union([z.literal("auto"), z.number().min(0)], { error: 'expected "auto" or a number of seconds' })
    .default("auto")
    .describe("Split a long video into chunks of this many seconds, to encode in parallel; 0 turns that off"),
});

export const videoInputs = { "subtitles.*.file": "file", "watermark.image": "file" } as const;

export function checkCrf({ codec, crf = 1 }: z.output<typeof videoOptions>, context: z.RefinementCtx): void {
  const { highest } = videoEncoders[codec].crf;
  if (crf <= highest) return;
  context.addIssue({
    code: "custom",
    path: ["crf"],
    input: crf,
    message: `expected at most ${highest} for ${codec}`,
  });
}

export function pictureAndSoundEncoders({ codec }: { codec: VideoCodec }): string[] {
  return [videoEncoders[codec].name, audioEncoders.m4a];
}
