import leven from "leven";
import * as z from "zod";
import { type ErrorCode, FleetError } from "./errors.ts";

/** The known name that `name` is probably a slip for. */
export function closestName(name: string, known: readonly string[]): string | undefined {
  const distance = (other: string) => leven(name.toLowerCase(), other.toLowerCase());
  return known.filter((other) => distance(other) <= 2).sort((a, b) => distance(a) - distance(b))[0];
}

export function unknownName(kind: string, name: string, known: readonly string[]): string {
  const closest = closestName(name, known);
  const guess = closest ? ` (did you mean ${closest}?)` : "";
  const choices = known.length > 0 ? `one of ${known.join(", ")}` : "none";
  return `unknown ${kind} ${show(name)}${guess}; expected ${choices}`;
}

/** A value as an error quotes it. The query of any URL in it is left out, because that may be a signature. */
function show(value: unknown): string {
  const json = typeof value === "bigint" ? `${value}n` : (JSON.stringify(value) ?? "nothing");
  // Only the start is shown, and searching all of a huge value would be slow.
  const text = json.slice(0, 1000).replace(/(:\/\/[^"?]*\?)(?:\\.|[^"\\])*/g, "$1…");
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}

function nameKnownFields(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys" || !(issue.inst instanceof z.ZodObject)) return undefined;
  const known = Object.keys(issue.inst.shape);
  return issue.keys.map((key) => unknownName("name", key, known)).join("; ");
}

function describe(issue: z.core.$ZodIssue, at: string[]): string {
  const field = [...at, ...issue.path.map(String)].join(".");
  const expectation = issue.message
    .replace(/^(Invalid \w+|Too (small|big)): /, "")
    .replace(/, received \w+$/, "");
  const isWhole = issue.code === "unrecognized_keys" || (issue.code === "custom" && issue.params?.hideInput);
  return `${field && `${field}: `}${expectation}${isWhole ? "" : `, got ${show(issue.input)}`}`;
}

/** For a schema's refinement: refuses the field at `path`. The error quotes what it `got`, if that is given. */
export function refuse(
  context: z.RefinementCtx,
  path: (string | number)[],
  message: string,
  got?: unknown,
): void {
  context.addIssue({ code: "custom", path, message, input: got, params: { hideInput: got === undefined } });
}

/** Parses a value from outside, or throws an error that names the field, what was expected and what came. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  { code = "INVALID_JOB", at = [] }: { code?: ErrorCode; at?: string[] } = {},
): z.output<Schema> {
  const parsed = schema.safeParse(value, { reportInput: true, error: nameKnownFields });
  if (parsed.success) return parsed.data;
  throw new FleetError(code, parsed.error.issues.map((issue) => describe(issue, at)).join("; "));
}
