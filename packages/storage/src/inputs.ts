import { hashTerms } from "./intent.ts";
import type { Source } from "./source.ts";

// How a receipt knows an input again, after it was touched, moved or restored.

/** What a receipt keeps of one input. */
export interface InputRecord {
  bytes: number;
  /** Under each of these the input is known to be the same, without reading it. The latest is first. */
  stamps: string[];
  /** A hash of all its bytes. */
  digest?: string;
  /** In place of a digest, a hash of a few blocks. It can show that a file is another, but not that it is the same. */
  sample?: string;
}

/** `alike` is a file that cannot be told from the input, nor be proven to be it. */
export type Likeness = "same" | "alike" | "other";

/** Hosts that mount one share in different ways see different stamps. */
const stampsKept = 4;

/** A thumbnail of a film must not cost a read of the film. Making it again after a `touch` is cheaper. */
function isWorthReading(inputBytes: number, outputBytes: number): boolean {
  return inputBytes <= Math.max(2 ** 30, 1000 * outputBytes);
}

/** A tag editor may put the modification time back, but no program can set the change time. */
function stampOf({ identity, stats }: Source): string {
  return hashTerms([identity, stats?.ctimeMs]);
}

export async function recordInput(source: Source, outputBytes: number): Promise<InputRecord> {
  const { bytes } = source.identity;
  const record = { bytes, stamps: [stampOf(source)] };
  const digest = !source.sample || isWorthReading(bytes, outputBytes) ? await source.digest() : undefined;
  // After a change of any kind, what was just read may not be what was encoded.
  const isTrue = digest !== undefined && (await (source.isUntouched?.() ?? true));
  return isTrue ? { ...record, digest } : { ...record, sample: await source.sample?.() };
}

/** Reads the source only if its size is the recorded one and its stamp is new. */
export async function compareInput(record: InputRecord, source: Source): Promise<Likeness> {
  if (record.bytes !== source.identity.bytes) return "other";
  if (record.stamps.includes(stampOf(source))) {
    if (record.digest) source.learnDigest?.(record.digest);
    return "same";
  }
  if (record.digest) return record.digest === (await source.digest()) ? "same" : "other";
  return record.sample && record.sample === (await source.sample?.()) ? "alike" : "other";
}

/** For a source that has been found to be the same. */
export function restamp(record: InputRecord, source: Source): InputRecord {
  const stamp = stampOf(source);
  if (record.stamps.includes(stamp)) return record;
  return { ...record, stamps: [stamp, ...record.stamps].slice(0, stampsKept) };
}
