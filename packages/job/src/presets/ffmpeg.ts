import * as z from "zod";
import { extensionOf, location } from "../location.ts";
import { refuse, unknownName } from "../validate.ts";
import { definePreset } from "./definition.ts";
import { isPlaceholderName, placeholdersIn } from "./placeholders.ts";

/** Each file is a mount in the sandbox. */
const mostFiles = 1000;
const mostCharacters = 2 ** 18;

/** The one folder that a command can write to, inside the folder in which it runs. */
export const outputFolder = "output";

export const extension = z
  .string()
  .regex(/^\.?[a-z0-9]{1,16}$/i, 'expected an extension such as "webm"')
  .transform((extension) => extension.replace(".", "").toLowerCase());

export const argument = z
  .union([z.string().max(100_000), z.number()])
  .transform(String)
  .refine((text) => !text.includes("\0"), "expected text without a NUL character");

/** What a file is called in the folder in which a command runs. A generated name needs no escaping anywhere. */
export function nameInFolder(key: string, path: string): string {
  const ending = extensionOf(path);
  return isPlaceholderName(key) ? `${key}.${/^\w{1,16}$/.test(ending) ? ending : "bin"}` : key;
}

export function makesFolder(args: string[]): boolean {
  return args.some((arg) => arg.includes("{output}/")) || !placeholdersIn(args).includes("output");
}

function isFreeName(name: string): boolean {
  const isPlain = name.split("/").every((part) => /^(?!\.\.?$)[^\\\0]{1,255}$/.test(part));
  return isPlain && name.length <= 1024 && !/^(input(\.\w+)?$|output(\/|$))/i.test(name);
}

/** Whether two of these files would have one place, or one would lie inside another. */
function clashOf(names: string[]): string | undefined {
  const sorted = names.map((name) => `${name}/`).sort();
  return sorted.find((name, n) => sorted[n + 1]?.startsWith(name))?.slice(0, -1);
}

export function unknownPlaceholder(args: string[], declared: string[]): string | undefined {
  const known = ["input", "output", ...declared];
  const name = placeholdersIn(args).find((name) => !known.includes(name));
  return (
    name &&
    `${unknownName("placeholder", name, known)}. Declare it in files, or write {{${name}}} for that text`
  );
}

const options = z
  .strictObject({
    args: z
      .array(argument)
      .describe("ffmpeg's arguments, with {input}, {output} and the names in files as placeholders"),
    files: z
      .record(z.string(), location)
      .default({})
      .describe("Further files to read, each under a placeholder's name or a file name"),
    texts: z
      .record(z.string(), z.string())
      .default({})
      .describe("The contents of small text files to read, such as a concat list, by file name"),
    extension: extension
      .default("mp4")
      .describe("The extension of {output}, if not that of the job's output"),
    verify: z.boolean().default(true).describe("With false, take whatever ffmpeg writes, and probe no file"),
    maxCores: z.int().min(1).optional().describe("The most cores that the command can put to use"),
  })
  .superRefine(({ args, files, texts, verify }, context) => {
    const unknown = unknownPlaceholder(args, Object.keys(files).filter(isPlaceholderName));
    if (unknown) refuse(context, ["args"], unknown);
    // A command that only measures has its log for a result.
    if (!placeholdersIn(args).includes("output") && (verify || !args.includes("null")))
      refuse(context, ["args"], "expected {output}, or {output}/name for a folder, where ffmpeg is to write");
    if (args.includes("-progress"))
      refuse(context, ["args"], "expected no -progress, as the job's log has it");
    if ([...args, ...Object.values(texts)].join("").length > mostCharacters)
      refuse(context, ["args"], `expected at most ${mostCharacters} characters, with those of texts`);

    const names = [
      ...Object.entries(files).map(([key, path]) => nameInFolder(key, path)),
      ...Object.keys(texts),
    ];
    const bad = [...Object.keys(files), ...names].find((name) => !isFreeName(name)) ?? clashOf(names);
    if (bad !== undefined)
      refuse(
        context,
        ["files"],
        `expected a relative name of its own, other than input and output, got ${JSON.stringify(bad)}`,
      );
    if (names.length > mostFiles)
      refuse(context, ["files"], `expected at most ${mostFiles}, with those of texts`);
  });

export const ffmpeg = definePreset({
  description: "Any ffmpeg command, on workers that have FFLEET_COMMANDS set",
  options,
  inputs: { "files.*": "file" },
  makes: ({ args, extension }) => ({ extension: makesFolder(args) ? "" : extension }),
  // Only ffmpeg can tell what its arguments need. A host that lacks some of it passes the job on.
  encoders: () => [],
  filters: [],
  refusesEdit: true,
  facts: [],
});

/** A job's own command, or an operator's preset with what its job has set. */
export type Command = z.output<typeof options> & {
  operator?: {
    name: string;
    /** As the operator wrote them. */
    ownArgs: string[];
    values: Record<string, string | number | boolean>;
    /** The names of the `files` that the job has chosen. */
    chosenFiles: string[];
  };
};
