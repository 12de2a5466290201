import { type OperatorPreset, optionsOf } from "@ffleet/job";
import { usageError } from "../exit.ts";

function fromJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** What the text of a value might mean, plainest first. */
function meanings(text: string): unknown[] {
  const number = (item: string) => (item.trim() === "" ? Number.NaN : Number(item));
  const list = text
    .replace(/^\[(.*)\]$/, "$1")
    .split(",")
    .map(number);
  const truth = { true: true, false: false }[text];
  return [text, number(text), truth, list, fromJson(text)].filter(
    (value) => value !== undefined && ![value].flat().some(Number.isNaN),
  );
}

/** A number in the path is a place in a list, as in `subtitles.0.file`. */
function withValue(container: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value;
  const inner = withValue(Object(container)[step], rest, value);
  if (!/^\d{1,3}$/.test(step)) return { ...Object(container), [step]: inner };
  return Array.from(Object.assign(Array.isArray(container) ? [...container] : [], { [Number(step)]: inner }));
}

/** Whether a preset takes this value at this path, whatever is still missing beside it. */
function fits({ shape }: ReturnType<typeof optionsOf>, path: string[], value: unknown): boolean {
  const [option = "", ...inner] = path;
  if (!Object.hasOwn(shape, option)) return false;
  const issues = shape[option]?.safeParse(withValue(undefined, inner, value)).error?.issues ?? [];
  return issues.every((issue) => issue.path.join(".") !== inner.join("."));
}

/** Turns `--set name=value` flags into a preset's options. The preset decides whether `1984` is a title or a number. */
export function parseSets(
  preset: string,
  sets: string[],
  added: OperatorPreset[] = [],
): Record<string, unknown> {
  const schema = optionsOf(preset, added);
  return sets.reduce<Record<string, unknown>>((options, set) => {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(set) ?? [];
    if (name === undefined || text === undefined)
      throw usageError(`--set: expected option=value, got ${JSON.stringify(set)}`);
    const path = name.split(".");
    const [option = "", ...inner] = path;
    const candidates = meanings(text);
    // If none fits, a number is still taken as one, so that the error speaks of its range.
    const value = candidates.find((candidate) => fits(schema, path, candidate)) ?? candidates[1] ?? text;
    return { ...options, [option]: withValue(options[option], inner, value) };
  }, {});
}
