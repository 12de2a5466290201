import * as z from "zod";
import { positiveSeconds } from "./duration.ts";
import { jobEdit } from "./edit.ts";
import { inputLimits } from "./limits.ts";
import { location } from "./location.ts";
import type { BuiltInPreset, PresetOptions } from "./presets/built-in.ts";
import type { WellSpelt } from "./presets/misspelt.ts";
import { priority } from "./priority.ts";
import type { OutputSpec } from "./shown/job.ts";
import { defaultTenant, tenantName } from "./tenant.ts";
import { refuse } from "./validate.ts";

const maxMetaBytes = 64 * 1024;

export const groupName = z.string().min(1).max(200);

const jobId = z.string().regex(/^[0-9a-f]{16}$/, "expected the id of a job");

const meta = z.record(z.string(), z.unknown()).superRefine((value, context) => {
  try {
    const bytes = Buffer.byteLength(JSON.stringify(value));
    if (bytes > maxMetaBytes) refuse(context, [], `expected at most 64 KB of JSON, got ${bytes} bytes`);
  } catch {
    refuse(context, [], "expected values that JSON can hold");
  }
});

/** A request's own fields. Its preset and options are `resolveRecipe`'s to judge. */
export const jobSpec = z
  .strictObject({
    /** An absolute path, `name://path` inside a named root, or a URL, which may be signed. */
    input: location,
    output: location,
    preset: z.string(),
    options: z.record(z.string(), z.unknown()).default({}),
    /** Cuts, joins and mixes the input, for every output. */
    edit: jobEdit.optional(),
    /** `normal` unless set. */
    priority: priority.default("normal"),
    /** Whose job it is. Tenants share CPU time fairly, and usage is totalled for each. `default` unless set. */
    tenant: tenantName.default(defaultTenant),
    groups: z
      .array(groupName)
      .max(32)
      .transform((groups) => [...new Set(groups)])
      .default([]),
    /** While a job with this key is unfinished, adding it again returns that job. */
    key: z.string().min(1).max(1024).optional(),
    /** With `key`, a job that has ended is returned too, for as long as it is kept. So a repeated event adds nothing. */
    once: z.boolean().optional(),
    limits: inputLimits.optional(),
    after: z
      .union([jobId, z.array(jobId).max(100)], { error: "expected the id of a job, or a list of ids" })
      .optional(),
    /** Your own data, up to 64 KB of JSON. It comes back on the job. */
    meta: meta.default({}),
    /** Replace another file at `output`; with "own", only one that ffleet made and nobody has changed. */
    overwrite: z.union([z.boolean(), z.literal("own")]).default(false),
    /** Make the output again where the job would be `skip`. Another file there still needs `overwrite`. */
    force: z.boolean().default(false),
    replace: z.literal(true).optional(),
    /** Running time allowed per attempt: `"90s"`, or a number of seconds. Derived from the media unless set. */
    timeout: positiveSeconds.optional(),
    /** 3 unless set. */
    attempts: z.int().min(1).max(100).default(3),
  })
  .refine(({ input, output, replace }) => replace || input !== output, {
    path: ["output"],
    error: "expected another file than the input, because an input is never written to",
    params: { hideInput: true },
  });

/** An accepted request, as it is stored. */
export type JobSpec = z.output<typeof jobSpec> & {
  /** Where the request had them. Its `preset`, `options` and `output` are then those of the first. */
  outputs?: Record<string, OutputSpec>;
  /** The id of the tenant's token that added it, and the folders to which that binds it. No request can set these. */
  token?: string;
  folders?: string[];
};

/** As much of its request as a job shows. */
export function shownRequest(spec: JobSpec) {
  const { preset, options, input, output, outputs, edit, replace, groups, key, meta } = spec;
  return { preset, options, input, output, outputs, edit, replace, groups, key, meta };
}

/** The ids of the jobs that must succeed before this one. */
export function leadersOf({ after = [] }: Pick<JobSpec, "after">): string[] {
  return [...new Set([after].flat())];
}

/** What a request has however many outputs it asks for. */
export interface JobFields
  extends Omit<z.input<typeof jobSpec>, "output" | "preset" | "options" | "replace" | "after"> {
  /** The id of a job that must succeed first, or up to 100 ids. If one of them does not, this one is cancelled. */
  after?: string | readonly string[];
}

type Input = Pick<JobFields, "input">;

/** What a producer adds. A built-in preset types its options. The `ffmpeg` preset may have no input. */
export type JobRequest<P extends string = BuiltInPreset> = Omit<JobFields, "input"> & { preset: P } & (
    | { output: string; replace?: false }
    | Replacing<P>
  ) &
  (P extends BuiltInPreset
    ? { preset: P; options?: PresetOptions<P> } & (P extends "ffmpeg" ? Partial<Input> : Input)
    : { preset: P; options?: Record<string, unknown> } & Input & WellSpelt<P>);

type Replacing<P> = "shrink" extends P
  ? {
      preset: "shrink";
      /** In place of `output`: the result takes the input's place, and the original is kept in `.ffleet`. */
      replace: true;
      output?: undefined;
    }
  : never;
