import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { hasCode, type Result } from "@ffleet/job";
import { type Contents, hashContents, readContents, sha256 } from "./contents.ts";
import type { InputRecord } from "./inputs.ts";
import { hiddenFolder } from "./paths.ts";
import { shared } from "./shared-calls.ts";

/**
 * Ties an output to what made it. It holds no path, as output folders are often public.
 * Those of 0.1.0 lack the optional fields, and gain them when a job next finds the output.
 */
export interface Receipt {
  format: 1;
  /** The fingerprint of the job that made it. */
  origin: string;
  /** Hashes of the options, in each way that they are known to be spelt. */
  recipe?: string[];
  inputs?: InputRecord[];
  /** The same without what only labels the output: the hashes of its other options, and the places of their `inputs`. */
  unlabelled?: { recipe: string[]; inputs: number[] };
  /** A hash of the input's file name, which tells whose output this is when two inputs want one name. */
  inputName: string;
  /** When the latest job that wanted this output was added, in microseconds. */
  order: number;
  modified: number;
  /** A folder's files. */
  files?: string[];
  result: Result;
  /** The output has taken the place of its input. So it is the user's own file, which ffleet never removes or overwrites as its own. */
  replaces?: true;
  /** The receipt of the output that this one is to replace, where both have one size and so one receipt file. */
  previous?: Receipt;
}

function receiptsFolder(output: string): string {
  return join(dirname(output), hiddenFolder, "receipts");
}

function receiptPrefix(output: string): string {
  return `${sha256(basename(output)).slice(0, 32)}-`;
}

/** The size is in the name, so the receipt of an output outlasts the writing of its replacement's. */
function receiptPath(output: string, key: string | number): string {
  return join(receiptsFolder(output), `${receiptPrefix(output)}${key}.json`);
}

/** A receipt, whose key is its output's size, or with the key "kept" a note. */
export async function readRecord<Stored extends { format: 1 }>(output: string, key: string | number) {
  try {
    const record: Stored | null = JSON.parse(await readFile(receiptPath(output, key), "utf8"));
    return record?.format === 1 ? record : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

/** The last receipt that was written for an output of this size, whether or not it is true of what is there. */
export function latestReceipt(output: string, bytes: number): Promise<Receipt | undefined> {
  return readRecord(output, bytes);
}

/** What a receipt keeps of an output, to know it again without reading it. */
export function appearanceOf({ isFolder, files, modified }: Contents): Pick<Receipt, "modified" | "files"> {
  return isFolder ? { modified, files } : { modified };
}

/** The receipt that vouches for these very contents, if there is one. */
export async function findReceipt(
  contents: Contents,
  { orReplacement = false } = {},
): Promise<Receipt | undefined> {
  const latest = await latestReceipt(contents.path, contents.bytes);
  if (!latest || (latest.replaces && !orReplacement)) return undefined;
  const { previous, ...receipt } = latest;
  const candidates: Receipt[] = previous ? [receipt, previous] : [receipt];
  // Hashing a whole library again would take hours, so an untouched modification time is trusted.
  const { modified, files } = appearanceOf(contents);
  const untouched = candidates.filter(
    (one) => one.modified === modified && isDeepStrictEqual(one.files, files),
  );
  if (untouched.length === 1) return untouched[0];
  const hash = await hashContents(contents);
  return candidates.find(({ result }) => result.sha256 === hash);
}

/** Every receipt for an output's name, also where the output has changed since. */
export async function receiptsOf(output: string): Promise<Receipt[]> {
  const names = await readdir(receiptsFolder(output)).catch(() => []);
  const own = names.filter((name) => name.startsWith(receiptPrefix(output)));
  const sizes = own.flatMap((name) => /\d+(?=\.json$)/.exec(name) ?? []);
  const receipts = await Promise.all(sizes.map((bytes) => readRecord<Receipt>(output, bytes)));
  return receipts.flatMap((receipt) => receipt ?? []);
}

/** What is at `path`, if a receipt vouches for it. */
export async function findOutput(path: string, options?: { orReplacement: boolean }) {
  const contents = await readContents(path);
  const receipt = contents && (await findReceipt(contents, options));
  return contents && receipt && { contents, receipt };
}

/** Whether a receipt is of an input with this location's file name. */
export function isNamedAfter({ inputName }: Receipt, input: string): boolean {
  return hashInputName(input) === inputName;
}

export function hashInputName(location: string): string {
  return sha256(basename(location));
}

const makeFolder = shared((path) => mkdir(path, { recursive: true }));

/** `scratch` is a staging folder: a receipt appears whole, and a crash leaves no stray file. */
export async function writeRecord(output: string, key: string | number, record: object, scratch: string) {
  const draft = join(scratch, "receipt.json");
  await Promise.all([
    makeFolder(receiptsFolder(output)),
    writeFile(draft, JSON.stringify(record), { flush: true }),
  ]);
  await rename(draft, receiptPath(output, key));
}

export function writeReceipt(output: string, receipt: Receipt, scratch: string): Promise<void> {
  return writeRecord(output, receipt.result.bytes, receipt, scratch);
}

export async function removeReceipt(output: string, bytes: number): Promise<void> {
  await rm(receiptPath(output, bytes), { force: true });
}
