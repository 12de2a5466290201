import bytes from "bytes";
import * as z from "zod";
import { positiveSeconds } from "./duration.ts";
import { FleetError } from "./errors.ts";

/** In bytes. Docker's `4g` and Kubernetes's `4Gi` are `4GB`: all count in 1024s. */
export const size = z
  .string()
  .regex(/^\d+(\.\d+)? *([kmgt]i?)?b?$/i, 'expected a size such as "500MB" or "1GB"')
  .transform((text) => bytes.parse(text.replace(/([kmgt])i?b?$/i, "$1b")) ?? 0);

export const inputLimits = z.strictObject({
  /** `"30m"`, or a number of seconds. */
  maxDuration: positiveSeconds.optional(),
  /** `"2GB"`, or a number of bytes. */
  maxBytes: z
    .union([z.int().min(1), size], { error: 'expected a number of bytes, or a size such as "2GB"' })
    .optional(),
});

/** What a job's input may be at most. One that is over a limit fails as INPUT_OVER_LIMIT before anything is encoded. */
export type InputLimits = z.input<typeof inputLimits>;

/** Encoders pad a recording's last packet, so one that was cut at the limit is a little over it. */
const paddingSeconds = 0.1;

/** Throws INPUT_OVER_LIMIT if what is known of an input so far is over a job's limits. */
export function assertWithinLimits(
  { maxBytes = Infinity, maxDuration = Infinity }: z.output<typeof inputLimits> = {},
  { bytes: inputBytes = 0, seconds = 0 }: { bytes?: number; seconds?: number },
): void {
  const refuse = (why: string) => new FleetError("INPUT_OVER_LIMIT", `the input ${why}`);
  const shown = (amount: number) => `${bytes(amount)} (${amount} bytes)`;
  if (inputBytes > maxBytes)
    throw refuse(`has ${shown(inputBytes)}, and limits.maxBytes is ${shown(maxBytes)}`);
  if (seconds > maxDuration + paddingSeconds)
    throw refuse(`lasts ${Number(seconds.toFixed(1))} s, and limits.maxDuration is ${maxDuration} s`);
}
