import * as z from "zod";
import { seconds } from "./duration.ts";
import { location } from "./location.ts";
import { refuse } from "./validate.ts";

/** An insert or a microphone is a file that ffmpeg holds open, with a decoder of its own. */
export const editLimits = { ranges: 1000, inserts: 32, microphones: 16 };

/** In seconds. Times that are closer than this are one time. */
export const editPrecision = 0.001;

const range = z.strictObject({
  start: seconds.describe("Where in the input it begins, such as 90 or 00:01:30"),
  end: seconds.describe("Where in the input it ends"),
});

export type EditRange = z.output<typeof range>;

const atMost = (limit: number, what: string) =>
  [limit, { error: `expected at most ${limit} ${what}`, abort: true }] as const;

const ranges = z.array(range).max(...atMost(editLimits.ranges, "ranges"));

const fields = z.strictObject({
  keep: ranges.optional().describe("The parts of the input to keep, in order"),
  remove: ranges.optional().describe("The parts of the input to cut out"),
  intro: location.optional().describe("A video or a sound to put before the input"),
  outro: location.optional().describe("A video or a sound to put after the input"),
  insert: z
    .array(z.strictObject({ at: seconds.describe("A time in the input"), file: location }))
    .max(...atMost(editLimits.inserts, "inserts"))
    .optional()
    .describe("Videos or sounds to put into the input, such as adverts"),
  mix: z
    .union([z.literal("tracks"), z.array(location).max(...atMost(editLimits.microphones, "microphones"))], {
      error: `expected a list of up to ${editLimits.microphones} locations, or "tracks"`,
    })
    .optional()
    .describe("Further microphones that start with the input, or tracks for the input's own audio tracks"),
});

/** The edit of an accepted request. Its times are the raw input's, in seconds. */
export type JobEdit = z.output<typeof fields>;

/** Cuts, joins and mixes the input, for all of a job's outputs. Times are the raw input's. */
export type EditRequest = z.input<typeof fields>;

function checkRanges({ keep, remove }: JobEdit, context: z.RefinementCtx): void {
  if (keep && remove) return refuse(context, ["remove"], "expected keep or remove, got both");
  if (keep?.length === 0)
    return refuse(context, ["keep"], "expected at least one range, or nothing would be left");
  const field = keep ? "keep" : "remove";
  const numbered = (keep ?? remove ?? []).map((range, n) => ({ ...range, n }));
  // A list to keep that is out of order may be meant to rearrange the input, which an edit does not do.
  const inOrder = keep ? numbered : numbered.toSorted((a, b) => a.start - b.start);
  for (const [position, { start, end, n }] of inOrder.entries()) {
    const before = inOrder[position - 1];
    if (end - start < editPrecision)
      return refuse(
        context,
        [field, n, "end"],
        `expected a time after its start at ${start} s, got ${end} s`,
      );
    if (before && start < before.end - editPrecision) {
      const expected = `expected a time from ${before.end} s on, where ${field}.${before.n} ends`;
      return refuse(context, [field, n, "start"], `${expected}, got ${start} s`);
    }
  }
}

export const jobEdit = fields.superRefine(checkRanges);

/** The fields of an edit that hold locations to read, as a preset's `inputs` lists its options. */
export const editInputs = { intro: "file", outro: "file", "insert.*.file": "file", "mix.*": "file" } as const;
