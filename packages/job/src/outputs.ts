import * as z from "zod";
import { FleetError } from "./errors.ts";
import { extensionOf, location } from "./location.ts";
import { locationsRead, outputsOf } from "./needs.ts";
import type { OperatorPreset } from "./presets/operator.ts";
import { placeholdersIn } from "./presets/placeholders.ts";
import { type Recipe, resolveRecipe, succeedsInput, successorExtension } from "./presets/recipe.ts";
import { type JobSpec, jobSpec } from "./request.ts";
import { takeSignatures } from "./signatures.ts";
import { refuse, validate } from "./validate.ts";

const mostOutputs = 16;

const { preset, options, output: _, replace: _replace, ...jobFields } = jobSpec.shape;

export const outputSpec = z.strictObject({
  preset,
  output: location,
  options,
  optional: z.boolean().optional(),
});

const outputName = /^[a-z\d][\w.-]{0,63}$/i;

/** A request with several outputs. */
export const outputsRequest = z.strictObject({
  ...jobFields,
  outputs: z.record(z.string(), outputSpec).superRefine((outputs, context) => {
    const names = Object.keys(outputs);
    if (names.length < 1 || names.length > mostOutputs)
      refuse(context, [], `expected 1 to ${mostOutputs} outputs`, names.length);
    for (const name of names.filter((name) => !outputName.test(name)))
      refuse(context, [], "expected names of up to 64 letters, digits, dots, dashes and underscores", name);
  }),
});

/** A command may make its own pictures or sound. */
const withoutInput = z.strictObject({ ...jobSpec.shape, input: z.string().default("") });

const holds = (outer: string, inner: string) => `${inner}/`.startsWith(`${outer.replace(/\/+$/, "")}/`);

/** A folder is published whole, so nothing else of the job can be in it. */
function checkApart(spec: JobSpec): void {
  const outputs = outputsOf(spec);
  for (const { name, preset, output, options } of outputs) {
    const expected = (field: string, what: string) =>
      new FleetError("INVALID_JOB", `outputs.${name}.${field}: expected ${what}`);
    if (locationsRead(spec).includes(output))
      throw expected("output", "a location that the job does not also read");
    if (outputs.length > 1 && options.seekable)
      throw expected("options.seekable", "no other output beside it");
    if (outputs.length > 1 && succeedsInput(preset))
      throw expected("preset", `no other output beside ${preset}`);
    const other = outputs.find((other) => other.name !== name && holds(other.output, output));
    if (other)
      throw expected("output", `a location of its own, got one at or inside the output ${other.name}`);
  }
}

const replacing = z.looseObject({ input: location, preset: z.string(), options, replace: z.boolean() });

/** Gives a request with `replace` its output: the input, with another extension if its own will not do. */
function withReplacement(request: unknown): unknown {
  if (Object(request).replace === undefined) return request;
  const { replace, ...others } = validate(replacing, request);
  if (!replace) return others;
  const { input, preset, options } = others;
  const invalid = (message: string) => new FleetError("INVALID_JOB", message);
  if (!succeedsInput(preset)) throw invalid(`replace: expected the preset shrink, got ${preset}`);
  if (input.startsWith("https:")) throw invalid("replace: expected a local input, got one on a web server");
  const own = extensionOf(input);
  const extension = successorExtension({ preset, options }, input);
  const output = extension === own ? input : `${own ? input.slice(0, -own.length - 1) : input}.${extension}`;
  if ((others.output ?? output) !== output) throw invalid("output: expected none beside replace");
  return { ...others, replace, output };
}

function checkFields(request: unknown): JobSpec {
  const { preset, input, outputs } = Object(request);
  if (outputs === undefined) {
    return validate(
      preset === "ffmpeg" && input === undefined ? withoutInput : jobSpec,
      withReplacement(request),
    );
  }
  const both = ["preset", "output", "options"].find((field) => Object(request)[field] !== undefined);
  if (both)
    throw new FleetError(
      "INVALID_JOB",
      `${both}: expected it in each of outputs, and not at the top level of a request that has outputs`,
    );
  const checked = validate(outputsRequest, request);
  const [first] = Object.values(checked.outputs);
  const spec = {
    ...checked,
    preset: first?.preset ?? "",
    output: first?.output ?? "",
    options: first?.options ?? {},
  };
  checkApart(spec);
  return spec;
}

/**
 * Checks a request's own fields, in either of its forms, and leaves out its signatures. Presets and options are
 * `recipesOf`'s to judge.
 */
export function toSpec(request: unknown): JobSpec {
  const spec = checkFields(takeSignatures(request).unsigned);
  if (spec.input === "" && placeholdersIn([spec.options.args].flat().map(String)).includes("input"))
    throw new FleetError("INVALID_JOB", "input: expected a location, as options.args has {input}");
  if (spec.once && spec.key === undefined)
    throw new FleetError("INVALID_JOB", "once: expected a key too, as once finds the earlier job by its key");
  return spec;
}

/** The recipe of each output, in order. Throws INVALID_JOB, naming the output. */
export function recipesOf(
  spec: Parameters<typeof outputsOf>[0],
  operatorPresets?: OperatorPreset[],
): Recipe[] {
  return outputsOf(spec).map((output) => {
    try {
      return resolveRecipe(output, operatorPresets);
    } catch (error) {
      if (!spec.outputs || !(error instanceof FleetError)) throw error;
      const joint = /^(options|output)\b/.test(error.message) ? "." : ": ";
      throw new FleetError(error.code, `outputs.${output.name}${joint}${error.message}`);
    }
  });
}
