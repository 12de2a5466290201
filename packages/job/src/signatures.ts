import { FleetError, type JobError } from "./errors.ts";
import { mapInputs } from "./presets/inputs.ts";

// The query of an https URL that a job reads is taken for a signature. It is a secret, so it is taken off the request
// before anything else looks at that, and travels beside the job.

/** Each with its "?", by the URL without it. */
export type Signatures = Record<string, string>;

/** An S3 signature with a session token has about 2,000. */
const maxLength = 8192;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

/** A location without its query, which is added to `found`. Anything but a signed URL is left for validation to judge. */
export function unsign<T>(location: T, found: Signatures = {}): T | string {
  const [, url, query] =
    (typeof location === "string" && /^(https:\/\/[^?#]*)(\?[^#]*)$/.exec(location)) || [];
  if (url === undefined || query === undefined) return location;
  const refuse = (why: string) => new FleetError("INVALID_JOB", `a signed URL: expected ${why}`);
  if (query.length > maxLength) throw refuse(`a query of at most ${maxLength} characters`);
  // They may be two files, which ffleet could not tell apart.
  if ((found[url] ?? query) !== query)
    throw refuse("one query string for each path, got two URLs that differ only in their query strings");
  if (query !== "?") found[url] = query;
  return url;
}

/** A request, which has yet to be validated, with the signatures taken off all the locations that it reads. */
export function takeSignatures<Request>(request: Request): { unsigned: Request; signatures: Signatures } {
  const signatures: Signatures = {};
  function unsignOptions(chosen: unknown): unknown {
    if (!isObject(chosen) || typeof chosen.preset !== "string" || !isObject(chosen.options)) return chosen;
    const { preset, options } = chosen;
    return { ...chosen, ...mapInputs({ preset, options }, ({ location }) => unsign(location, signatures)) };
  }
  const whole = unsignOptions(request);
  if (!isObject(whole) || Array.isArray(whole)) return { unsigned: request, signatures };
  const { input, outputs } = whole;
  const { edit } = mapInputs({ preset: "", options: {}, edit: whole.edit }, ({ location }) =>
    unsign(location, signatures),
  );
  const each = isObject(outputs) && !Array.isArray(outputs) ? Object.entries(outputs) : undefined;
  const unsigned = {
    ...whole,
    input: unsign(input, signatures),
    ...(edit !== undefined && { edit }),
    ...(each && { outputs: Object.fromEntries(each.map(([name, output]) => [name, unsignOptions(output)])) }),
  };
  // Only strings have changed, into strings.
  return { unsigned: unsigned as Request, signatures };
}

/** When a signature of S3, Google, CloudFront or Azure runs out, in milliseconds. */
function expiryOf(query: string): number {
  const fields = new Map([...new URLSearchParams(query)].map(([name, value]) => [name.toLowerCase(), value]));
  const vendor = fields.has("x-goog-date") ? "x-goog" : "x-amz";
  const signedAt = fields
    .get(`${vendor}-date`)
    ?.replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)/, "$1-$2-$3T$4:$5:");
  if (signedAt) return Date.parse(signedAt) + Number(fields.get(`${vendor}-expires`)) * 1000;
  return Date.parse(fields.get("se") ?? "") || Number(fields.get("expires")) * 1000;
}

const renewal = "Add the job again with a fresh signature";

/** For a server's refusal of a signed URL. */
export function signatureRefused(url: string, query: string, now: number): FleetError {
  const expiry = expiryOf(query);
  const why =
    expiry <= now ? `expired at ${new Date(expiry).toISOString()}` : "was refused, and may have expired";
  return new FleetError("INPUT_UNREADABLE", `${url} cannot be read: its signature ${why}. ${renewal}`);
}

export function wantsFreshSignature(error: JobError | undefined): boolean {
  return error?.message.includes(renewal) ?? false;
}
