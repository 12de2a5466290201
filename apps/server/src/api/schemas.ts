import {
  builtInPresets,
  jobSpec,
  outputSpec,
  outputsRequest,
  pageOptions,
  priority,
  succeedsInput,
} from "@ffleet/job";
import { jobError } from "@ffleet/job/shown";
import * as z from "zod";

/** An object with these fields, for each preset with its own options. */
function byPreset({ replace, ...shape }: z.ZodRawShape) {
  return [
    ...Object.entries(builtInPresets).map(([name, { options, description }]) =>
      z
        .strictObject({
          ...shape,
          ...(name === "ffmpeg" && "input" in shape && { input: jobSpec.shape.input.optional() }),
          ...(replace && succeedsInput(name) && { replace, output: jobSpec.shape.output.optional() }),
          preset: z.literal(name),
          options: options.optional(),
        })
        .meta({ title: name, description }),
    ),
    z
      .strictObject({
        ...shape,
        preset: z.string().regex(new RegExp(`^(?!(${Object.keys(builtInPresets).join("|")})$)`)),
        options: z.record(z.string(), z.unknown()).optional(),
      })
      .meta({ title: "operator" }),
  ];
}

const outputRequest = z.union(byPreset(outputSpec.shape)).meta({ id: "OutputRequest" });

/** For the document only: the SDK checks requests, an operator's presets included. */
export const jobRequest = z
  .union([
    ...byPreset(jobSpec.shape),
    z
      .strictObject({ ...outputsRequest.shape, outputs: z.record(z.string(), outputRequest) })
      .meta({ title: "outputs", description: "Several outputs of one input, by name" }),
  ])
  .meta({ id: "JobRequest" });

export const byId = z.object({ id: z.string() });

export const byName = z.object({ name: z.string() });

export const toPriority = z.strictObject({ priority });

export const paging = {
  ...pageOptions.shape,
  limit: z
    .preprocess(
      (text) => (/^\d+$/.test(String(text)) ? Number(text) : text),
      pageOptions.shape.limit.unwrap(),
    )
    .optional(),
};

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

/** A list that has only one page. */
export function whole<Item>(items: Item[]) {
  return { items, nextCursor: null };
}

const problem = z.object({ error: jobError }).meta({ id: "Problem" });

export const problems = { "4xx": problem, "5xx": problem };

/** A route's answers: this one, or an error. */
export function answers<Body extends z.ZodType>(body: Body) {
  return { 200: body, ...problems };
}
