import * as z from "zod";
import { isBuiltIn } from "./built-in.ts";

/** One entry of the file that `FFLEET_PRESETS` names. */
export const operatorPreset = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z0-9][\w.-]{0,63}$/i, "expected up to 64 letters, digits, dots, dashes and underscores")
    .refine((name) => !isBuiltIn(name), "expected a name that no built-in preset has"),
  description: z.string().max(200).default("An operator preset"),
  extension: z
    .string()
    .regex(/^\.?[a-z0-9]{1,8}$/i, 'expected an extension such as "webm"')
    .transform((extension) => extension.replace(".", "").toLowerCase()),
  /** ffmpeg's output arguments, one an item. */
  args: z.array(z.union([z.string(), z.number()]).transform(String)),
  /** The most cores that the preset can put to use. */
  maxCores: z.int().min(1).default(1),
  /** The most jobs of it that a host holds at once, suspended ones included. */
  maxRunning: z.int().min(1).optional(),
  /** Whether a host proves it by a short encode before it offers it. */
  trial: z.boolean().default(true),
});

export type OperatorPreset = z.output<typeof operatorPreset>;
