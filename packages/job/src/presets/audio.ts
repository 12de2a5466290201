import * as z from "zod";
import { seconds } from "../duration.ts";
import { audioEncoders } from "../encoders.ts";
import { location } from "../location.ts";
import { definePreset } from "./definition.ts";
import { range } from "./range.ts";

export const audioFormats = ["m4a", "mp3", "opus", "flac", "wav"] as const;

const anyChannels = [1, 2, 3, 4, 5, 6, 7, 8];
const mpegRates = [8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];

interface AudioLimits {
  channels: number[];
  /** In rising order. Absent: any. */
  sampleRates?: number[];
}

/** What each format can hold. */
export const audioLimits: Record<(typeof audioFormats)[number], AudioLimits> = {
  // AAC has no standard layout of seven channels.
  m4a: { channels: [1, 2, 3, 4, 5, 6, 8], sampleRates: [...mpegRates, 64_000, 88_200, 96_000] },
  mp3: { channels: [1, 2], sampleRates: mpegRates },
  // Opus decodes at 48 kHz whatever went in.
  opus: { channels: anyChannels, sampleRates: [48_000] },
  flac: { channels: anyChannels },
  wav: { channels: anyChannels },
};

/** The MP3 encoder would round any other rate, in kb/s, to one of these. */
const mp3Bitrates = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];

const expectedBitrate = 'expected a bitrate from 8k to 1536k, such as "192k"';

/** In bits a second. */
const bitrate = z
  .union([z.number(), z.string()], { error: expectedBitrate })
  .transform((value) => Number(String(value).replace(/k$/i, "e3")))
  .refine((bits) => bits >= 8000 && bits <= 1_536_000, expectedBitrate);

const text = (most: number) =>
  z
    .union([z.string().max(most), z.number()])
    .transform(String)
    .refine((text) => !text.includes("\0"), "expected text without a NUL character");

const tag = text(1024).optional();
const note = text(16_000).optional();

/** Vorbis comments number them with three digits. */
export const mostChapters = 1000;

const chapter = z.strictObject({
  start: seconds.describe("Where in the input it begins, such as 90 or 00:01:30"),
  title: text(1024).describe("Its title"),
  url: text(2048).optional().describe("A link that players show with it"),
  image: location.optional().describe("A picture that players show with it"),
});

/** Of a union, zod would only say that the value fits neither side. */
function explainChapters(issue: z.core.$ZodRawIssue): string {
  const [first] = issue.code === "invalid_union" && Array.isArray(issue.input) ? (issue.errors[0] ?? []) : [];
  const expected = "expected the location of a chapter file, or a list of { start, title, url, image }";
  return first ? `${expected} (${first.path.join(".")}: ${first.message})` : expected;
}

export const audioOptions = z.strictObject({
  format: z
    .enum(audioFormats)
    .default("m4a")
    .describe("The audio format, unless the output's file extension sets it"),
  bitrate: bitrate
    .optional()
    .describe("The bitrate, such as 192k; by default 96k per channel, or less for a lossy input"),
  sampleRate: z
    .union([z.int().min(8000).max(192_000), z.literal("source")], {
      error: 'expected a rate from 8000 to 192000, or "source"',
    })
    .default(48_000)
    .describe("The sample rate in Hz, or source to keep the input's"),
  channels: z
    .int()
    .min(1)
    .max(8)
    .optional()
    .describe("The number of channels; by default the input's, up to the format's limit"),
  tags: z
    .strictObject({
      title: tag.describe("The title"),
      artist: tag.describe("The artist or author"),
      album: tag.describe("The album or show"),
      track: tag.describe("Such as 3 or 3/12"),
      date: tag.describe("A year or a date"),
      genre: tag.describe("The genre, such as Podcast"),
      comment: note.describe("A comment"),
      description: note.describe("The description or show notes"),
    })
    .optional()
    .describe("Tags to set; they replace the input's tags of the same name"),
  cover: location.optional().describe("A picture to embed as the cover"),
  chapters: z
    .union([z.array(chapter).max(mostChapters), location], { error: explainChapters })
    .optional()
    .describe("A list of chapters, or a chapter file; it replaces the input's chapters"),
  intro: location.optional().describe("An audio file to put before the input, matched to its loudness"),
  outro: location.optional().describe("An audio file to put after the input, matched to its loudness"),
  trimSilence: z.boolean().default(false).describe("Remove silence from the start and the end"),
  ...range,
});

/** Refuses what the format cannot do, which ffmpeg would quietly change or ignore. */
export function checkFormat(options: z.output<typeof audioOptions>, context: z.RefinementCtx): void {
  const { format, bitrate, sampleRate, channels, cover, tags } = options;
  const limits = audioLimits[format];
  const refuse = (path: string, input: unknown, expected: string) =>
    context.addIssue({ code: "custom", path: path.split("."), input, message: `expected ${expected}` });

  if (channels !== undefined && !limits.channels.includes(channels)) {
    refuse("channels", channels, `one of ${limits.channels.join(", ")} for ${format}`);
  }
  if (sampleRate !== "source" && limits.sampleRates?.includes(sampleRate) === false) {
    refuse("sampleRate", sampleRate, `one of ${limits.sampleRates.join(", ")} for ${format}`);
  }
  if (bitrate !== undefined && (format === "flac" || format === "wav")) {
    refuse("bitrate", bitrate, `none for ${format}, which is lossless`);
  }
  if (bitrate !== undefined && format === "mp3" && !mp3Bitrates.includes(bitrate / 1000)) {
    refuse("bitrate", bitrate, `one of ${mp3Bitrates.join("k, ")}k for mp3`);
  }
  if (cover !== undefined && format === "wav")
    refuse("cover", cover, "none for wav, which cannot hold a cover");
  if (tags?.track && format === "m4a" && !/^\d+(\/\d+)?$/.test(tags.track)) {
    refuse("tags.track", tags.track, 'a number such as 3 or "3/12" for m4a');
  }
}

export const audio = definePreset({
  description: "Plain conversion to m4a, mp3, opus, flac or wav",
  options: audioOptions.superRefine(checkFormat),
  inputs: { cover: "file", intro: "file", outro: "file", chapters: "file", "chapters.*.image": "file" },
  plays: "sound",
  withoutLabels: (options) => ({ ...options, tags: undefined, cover: undefined, chapters: undefined }),
  makes: ({ format }) => ({ extension: format }),
  encoders: ({ format }) => [audioEncoders[format]],
  filters: ["aresample"],
  facts: ["durationSeconds"],
});
