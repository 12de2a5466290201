import * as z from "zod";

/** A span of the source that is decoded by itself. It holds only numbers, so it is safe to take from a queue. */
const chunk = z.strictObject({
  /** Its place among the chunks, from 0. */
  position: z.int().nonnegative(),
  isLast: z.boolean(),
  seconds: z.number().nonnegative(),
  /** In seconds on the output's clock. A chunk that runs to the end of the source has no `end`. */
  start: z.number(),
  end: z.number().optional(),
  /** In ticks of the source's time base: its first frame, and the one after its last. */
  from: z.int(),
  to: z.int().optional(),
  /** The frame that is on screen at `start`, which is `from` or the one before. */
  shown: z.int(),
  framesBefore: z.int().nonnegative(),
  /** 0 for a chunk that was cut by the clock. */
  frames: z.int().nonnegative(),
  /** The `timesDigest` of its frames, where their times are known. */
  digest: z.int().optional(),
  /** Where to enter the source, in seconds on its clock. Absent: at its start. */
  seek: z.number().optional(),
});

export type Chunk = z.output<typeof chunk>;

/** The parts of a decode's plan that depend on the index of the source's frames. */
export const cutsSchema = z.strictObject({
  chunks: z.array(chunk).min(1),
  /** A ladder's steady rate shows each of the source's frames at its time, so an MP4 loses nothing by taking a rung. */
  isSteady: z.boolean(),
});

export type Cuts = z.output<typeof cutsSchema>;

/** One run of ffmpeg that any host can do: a chunk's pictures, all the sound, or both. */
export interface Task {
  chunk?: Chunk;
  hasSound: boolean;
}
