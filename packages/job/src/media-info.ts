import * as z from "zod";

const track = {
  codec: z.string(),
  language: z.string().optional(),
  title: z.string().optional(),
  default: z.boolean(),
};

export const mediaInfo = z.object({
  /** Absent for a still picture. */
  durationSeconds: z.number().optional(),
  bytes: z.int(),
  /** ffmpeg's name for it: `mov` for MP4 too, and `matroska` for WebM too. */
  container: z.string(),
  /** The picture that presets would use, at the size at which it is shown. Cover art is none. */
  video: z
    .object({ codec: z.string(), width: z.int(), height: z.int(), frameRate: z.number(), hdr: z.boolean() })
    .optional(),
  audio: z.array(z.object({ ...track, channels: z.int(), sampleRate: z.int() })),
  subtitles: z.array(z.object({ ...track, forced: z.boolean() })),
  /** In seconds. */
  chapters: z.array(z.object({ start: z.number(), end: z.number(), title: z.string().optional() })),
});

/** What `probe` says of a file. */
export type MediaInfo = z.output<typeof mediaInfo>;
