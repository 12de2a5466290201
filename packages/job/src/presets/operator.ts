import * as z from "zod";
import { location } from "../location.ts";
import { refuse, validate } from "../validate.ts";
import { builtInPresets, isBuiltIn } from "./built-in.ts";
import { argument, type Command, extension, makesFolder, unknownPlaceholder } from "./ffmpeg.ts";
import { escapePlaceholders, isPlaceholderName, placeholdersIn } from "./placeholders.ts";

const option = z.strictObject({
  type: z.enum(["string", "number", "integer", "boolean"]),
  /** Without one, a job must set the option. */
  default: z.union([z.string(), z.number(), z.boolean()]).optional(),
  min: z.number().optional(),
  max: z.number().optional(),
  choices: z.array(z.string()).min(1).optional(),
  description: z.string().max(200).optional(),
});

function valueSchema({
  type,
  min,
  max,
  choices,
}: z.output<typeof option>): z.ZodType<string | number | boolean> {
  if (type === "boolean") return z.boolean();
  if (type === "string")
    return choices
      ? z.enum(choices)
      : z
          .string()
          .max(1000)
          .regex(/^[^\0]*$/, "expected text without a NUL character");
  const number = type === "integer" ? z.int() : z.number();
  return number.check(...(min === undefined ? [] : [z.gte(min)]), ...(max === undefined ? [] : [z.lte(max)]));
}

const fields = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z0-9][\w.-]{0,63}$/i, "expected up to 64 letters, digits, dots, dashes and underscores")
    .refine((name) => !isBuiltIn(name), "expected a name that no built-in preset has"),
  description: z.string().max(200).default("An operator preset"),
  /** "" for a folder. */
  extension: extension.default(""),
  /** ffmpeg's arguments, one an item. Those that lack `-i {input}` get it in front, and `{output}` at the end. */
  args: z.array(argument),
  /** By placeholder, the location of a further file, or null for one that each job names. */
  files: z.record(z.string(), location.nullable()).optional(),
  /** By placeholder, a value that a job can set. */
  options: z.record(z.string(), option).optional(),
  /** The most cores that the preset can put to use. */
  maxCores: z.int().min(1).default(1),
  /** The most jobs of it that a host holds at once, suspended ones included. */
  maxRunning: z.int().min(1).optional(),
  /** Whether a host proves it by a short encode before it offers it. */
  trial: z.boolean().default(true),
});

export type OperatorPreset = z.output<typeof fields>;

/** Its whole command. In a preset that uses no placeholder, braces are text. */
function wholeArguments({ args, files, options }: OperatorPreset): string[] {
  const named = placeholdersIn(args);
  const own =
    files || options || named.some((name) => /^(in|out)put$/.test(name))
      ? args
      : args.map(escapePlaceholders);
  const opensInput = args.some((arg, n) => arg === "{input}" && args[n - 1] === "-i");
  return [
    ...(opensInput ? [] : ["-i", "{input}"]),
    ...own,
    ...(named.includes("output") ? [] : ["{output}"]),
  ];
}

/** One entry of the file that `FFLEET_PRESETS` names. */
export const operatorPreset = fields.superRefine((preset, context) => {
  const { files = {}, options = {} } = preset;
  const args = wholeArguments(preset);
  const names = [...Object.keys(files), ...Object.keys(options)];
  const bad = names.find(
    (name, n) =>
      !isPlaceholderName(name) || ["input", "output", "files", ...names.slice(0, n)].includes(name),
  );
  if (bad !== undefined)
    refuse(context, [], `expected a name of its own, in letters and digits, got ${JSON.stringify(bad)}`);
  const unknown = unknownPlaceholder(args, names);
  if (unknown) refuse(context, ["args"], unknown);
  if (makesFolder(args) !== (preset.extension === ""))
    refuse(context, ["extension"], 'expected one such as "webm" for a file, and none for a folder');

  const inPaths = placeholdersIn(args.filter((arg, n) => args[n - 1] === "-i" || arg.includes("{output}")));
  for (const [name, declared] of Object.entries(options)) {
    if (declared.default !== undefined && !valueSchema(declared).safeParse(declared.default).success)
      refuse(context, ["options", name, "default"], "expected a value that the option allows");
    if (declared.type === "string" && !declared.choices && inPaths.includes(name))
      refuse(
        context,
        ["options", name],
        "expected choices, because free text in an input or an output could name any file",
      );
  }
});

const chosenFiles = ({ files = {} }: OperatorPreset) =>
  Object.keys(files).filter((name) => files[name] === null);

/** What a job may set. */
export function operatorOptions(preset: OperatorPreset): z.ZodObject<Record<string, z.ZodType>> {
  const values = Object.entries(preset.options ?? {}).map(([name, declared]) => {
    const schema = valueSchema(declared);
    const whole = declared.default === undefined ? schema : schema.default(declared.default);
    return [name, declared.description ? whole.describe(declared.description) : whole];
  });
  const chosen = chosenFiles(preset);
  const files = z.strictObject(Object.fromEntries(chosen.map((name) => [name, location])));
  return z.strictObject({
    ...Object.fromEntries(values),
    ...(chosen.length > 0 && { files: files.describe(`The locations of ${chosen.join(", ")}`) }),
  });
}

/** The options of any preset. An unknown one has none. */
export function optionsOf(name: string, added: OperatorPreset[]): z.ZodObject<Record<string, z.ZodType>> {
  if (isBuiltIn(name)) return builtInPresets[name].options;
  const preset = added.find((preset) => preset.name === name);
  return preset ? operatorOptions(preset) : z.strictObject({});
}

/** The command that a job of this preset runs. Throws INVALID_JOB for bad options. */
export function operatorCommand(preset: OperatorPreset, given: Record<string, unknown>): Command {
  const { name, extension, maxCores } = preset;
  const { files, ...values } = validate(operatorOptions(preset), given, { at: ["options"] });
  return {
    args: wholeArguments(preset),
    files: Object.assign({}, preset.files, files) as Command["files"],
    texts: {},
    extension,
    verify: true,
    maxCores,
    operator: {
      name,
      values: values as Record<string, string>,
      chosenFiles: chosenFiles(preset),
      ownArgs: preset.args,
    },
  };
}

/** As much as producers need. A preset's arguments and its own files stay on its host. */
export function advertised(preset: OperatorPreset): OperatorPreset {
  const files = preset.files && Object.fromEntries(chosenFiles(preset).map((name) => [name, null]));
  return { ...preset, args: [], files };
}
