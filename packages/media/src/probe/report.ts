import * as z from "zod";

/** ffprobe writes most numbers as text, and "N/A" or nothing for those that it lacks. */
const number = z
  .union([z.number(), z.string()])
  .transform((value) => (Number.isFinite(Number(value)) ? Number(value) : undefined))
  .optional();

const text = z
  .union([z.string(), z.number()])
  .transform((value) => (/^(unknown|unspecified)$/.test(String(value)) ? undefined : String(value)))
  .optional();

const tags = z.record(z.string(), z.string()).default({});

const crop = { crop_top: number, crop_bottom: number, crop_left: number, crop_right: number };

const colour = { color_range: text, color_space: text, color_primaries: text, color_transfer: text };

const sideData = z
  .array(z.object({ side_data_type: text, displaymatrix: text, dv_profile: number, ...crop }))
  .default([]);

const stream = z.object({
  index: z.number(),
  id: number,
  codec_type: text,
  codec_name: text,
  codec_tag_string: text,
  profile: text,
  level: number,
  start_time: number,
  duration: number,
  time_base: text,
  bit_rate: number,
  nb_frames: number,
  nb_read_packets: number,
  nb_read_frames: number,
  width: number,
  height: number,
  sample_aspect_ratio: text,
  pix_fmt: text,
  ...colour,
  field_order: text,
  r_frame_rate: text,
  avg_frame_rate: text,
  sample_rate: number,
  channels: number,
  channel_layout: text,
  bits_per_sample: number,
  bits_per_raw_sample: number,
  disposition: z.record(z.string(), z.number()).default({}),
  side_data_list: sideData,
  tags,
});

const frame = z.object({
  stream_index: number,
  best_effort_timestamp_time: number,
  interlaced_frame: number,
  ...colour,
  side_data_list: sideData,
});

/** The part of ffprobe's JSON that ffmpeg 5.1 and later share. */
export const report = z.object({
  format: z.object({ format_name: z.string(), start_time: number, duration: number, bit_rate: number, tags }),
  streams: z.array(stream).default([]),
  chapters: z.array(z.object({ id: number, start_time: number, end_time: number, tags })).default([]),
  frames: z.array(frame).default([]),
});

export type ReportedStream = z.output<typeof stream>;
export type ReportedFrame = z.output<typeof frame>;

/** Asks ffprobe for a `report`. With `interval`, in the syntax of -read_intervals, it also decodes that part. */
export function reportArguments(interval?: string): string[] {
  const headers = ["-v", "warning", "-threads", "1", "-of", "json", "-show_format", "-show_streams"];
  const sample = ["-show_frames", "-count_frames", "-count_packets", "-read_intervals"];
  return [...headers, "-show_chapters", ...(interval === undefined ? [] : [...sample, interval])];
}

/** Has ffprobe answer in this format, of every stream or of one. */
export function answerArguments(format: string, stream?: number): string[] {
  const selection = stream === undefined ? [] : ["-select_streams", String(stream)];
  return ["-v", "error", "-threads", "1", "-of", format, ...selection];
}

/** Asks ffprobe for these entries, one on a line. */
export function listArguments(format: string, entries: string, stream?: number): string[] {
  return [...answerArguments(format, stream), "-show_entries", entries];
}
