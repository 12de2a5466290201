import * as z from "zod";
import { audioEncoders, speeds, type VideoCodec, videoCodecs, videoEncoders } from "../encoders.ts";
import { location } from "../location.ts";
import { refuse } from "../validate.ts";
import { range } from "./range.ts";
import { language, type SubtitleFile, subtitles, trackLabels } from "./subtitles.ts";
import { watermark } from "./watermark.ts";

/** The most that a height may be. In `heights`, it gives one rung at the picture's own size. */
export const ownHeight = 16_384;

/** The short side of the picture, so that portrait video keeps its size. */
export const height = z.int().min(16).max(ownHeight);

export const maxHeight = height.optional().describe("The most pixels on the short side; never scales up");

const expectedBitrate = 'expected a bitrate from 100k to 800M, such as "2500k" or "4M"';

/** In bits a second. */
const bitrate = z
  .union([z.number(), z.string()], { error: expectedBitrate })
  .transform((value) => Math.round(Number(String(value).replace(/k$/i, "e3").replace(/m$/i, "e6"))))
  .refine((bits) => bits >= 1e5 && bits <= 8e8, expectedBitrate);

function isAspect(text: string): boolean {
  const [, across, down] = /^(\d+(?:\.\d+)?):(\d+(?:\.\d+)?)$/.exec(text) ?? [];
  const ratio = Number(across) / Number(down);
  return ratio >= 1 / 4 && ratio <= 4;
}

export const chunkSeconds = z
  .union([z.literal("auto"), z.number().min(0)], { error: 'expected "auto" or a number of seconds' })
  .default("auto")
  .describe("Split a long video into chunks of this many seconds, to encode in parallel; 0 turns that off");

export const hardware = z.enum(["auto", "never"]);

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
  hardware: hardware
    .default("auto")
    .describe("auto uses a hardware encoder where a worker has one; never does not"),
  maxHeight,
  aspect: z
    .string()
    .refine(isAspect, 'expected a width and a height such as "9:16", from 1:4 to 4:1')
    .optional()
    .describe("The shape of the picture, such as 9:16 or 1:1"),
  fit: z
    .enum(["crop", "pad"])
    .optional()
    .describe(
      "How the picture takes that shape: crop, the default, keeps its middle, and pad adds black bars",
    ),
  maxBitrate: bitrate
    .optional()
    .describe("The highest video bitrate, such as 4M; for hls, that of the largest rendition"),
  copy: z
    .enum(["auto", "never"])
    .default("auto")
    .describe("auto copies streams that need no encoding; never always encodes"),
  audioLanguage: language.optional().describe("The language of the default audio track, such as en"),
  audio: z
    .array(
      z.strictObject({ file: location.describe("A sound that starts when the input does"), ...trackLabels }),
    )
    .max(16)
    .optional()
    .describe("Files of sound, such as dubs, each of which becomes a further track"),
  subtitles: subtitles.optional(),
  still: z
    .union([location, z.literal(false)], { error: "expected the location of a picture, or false" })
    .optional()
    .describe("A picture to show if the input has no video; by default its cover, and with false none"),
  watermark: watermark.optional(),
  ...range,
  chunkSeconds,
});

export const videoInputs = {
  "subtitles.*.file": "file",
  "watermark.image": "file",
  "audio.*.file": "file",
  still: "file",
} as const;

/** Subtitles that are burnt in are part of the picture. */
export function withoutTracks(options: Record<string, unknown>): object {
  const burnt = (options.subtitles as SubtitleFile[] | undefined)?.find(({ burn }) => burn);
  return { ...options, subtitles: burnt && [burnt], audio: undefined, audioLanguage: undefined };
}

export const videoFilters = { "interlaced input": ["bwdif"], "burnt-in subtitles": ["ass"] };

export function checkVideoOptions(
  { codec, crf = 1, aspect, fit }: z.output<typeof videoOptions>,
  context: z.RefinementCtx,
): void {
  if (fit && !aspect) refuse(context, ["fit"], "expected an aspect too");
  const { highest } = videoEncoders[codec].crf;
  if (crf > highest) refuse(context, ["crf"], `expected at most ${highest} for ${codec}`, crf);
}

export function pictureAndSoundEncoders({ codec }: { codec: VideoCodec }): string[] {
  return [videoEncoders[codec].name, audioEncoders.m4a];
}
