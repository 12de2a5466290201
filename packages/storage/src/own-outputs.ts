import type { Stats } from "node:fs";
import { mkdir, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { Warning } from "@ffleet/job";
import { hashFile } from "./contents.ts";
import { moveIfFree } from "./move.ts";
import {
  findOutput,
  hashInputName,
  latestReceipt,
  type Receipt,
  removeReceipt,
  writeReceipt,
} from "./receipts.ts";
import { shrunkReceipt } from "./replacing/replacement.ts";
import { makeStaging, removeStaging, stagingName } from "./staging.ts";

// For whoever keeps a folder of outputs tidy. Whatever has no receipt is someone else's, and is left as it is.

/** An output that a receipt accounts for. */
export interface OwnOutput {
  /** Rises whenever a job replaces the output, or finds with `overwrite` that it need not. */
  addedAt: number;
  /**
   * Whether a file has the contents of its input, or was shrunk from those. Undefined if the receipt cannot tell, or
   * only by reading more than `mostBytes`.
   */
  isFrom(
    file: { source: string; bytes: number },
    reading?: { mostBytes?: number; signal?: AbortSignal },
  ): Promise<boolean | undefined>;
  /** Has a receipt of 0.1.0 keep the contents of the file at `path`, which the caller knows as its input by `stats`. */
  noteInput(path: string, stats: Stats, signal?: AbortSignal): Promise<void>;
}

async function rewriteReceipt(output: string, receipt: Receipt): Promise<void> {
  const scratch = stagingName({ work: hashInputName(output), lease: 0, isTransient: true });
  await writeReceipt(output, receipt, await makeStaging(output, scratch));
  await removeStaging(output, scratch);
}

export async function findOwnOutput(output: string): Promise<OwnOutput | undefined> {
  const found = await findOutput(output);
  if (!found) return undefined;
  const { contents, receipt } = found;
  const [input] = receipt.inputs ?? [];
  return {
    addedAt: receipt.order,
    async isFrom({ source, bytes }, { mostBytes = Infinity, signal } = {}) {
      const [original] = (await shrunkReceipt(source))?.inputs ?? [];
      if (original?.digest !== undefined && original.digest === input?.digest) return true;
      if (bytes > mostBytes) return undefined;
      if (input && input.bytes !== bytes) return false;
      return input?.digest === undefined
        ? undefined
        : input.digest === (await hashFile(source, bytes, signal));
    },
    async noteInput(path, { size: bytes, ctimeMs }, signal) {
      if (input) return;
      const digest = await hashFile(path, bytes, signal);
      const isAsBefore =
        (await stat(path)).ctimeMs === ctimeMs &&
        (await latestAddedAt(output, contents.bytes)) === receipt.order;
      if (isAsBefore) await rewriteReceipt(output, { ...receipt, inputs: [{ bytes, stamps: [], digest }] });
    },
  };
}

/** As `OwnOutput.addedAt` for an output of this size, which is not read. */
export async function latestAddedAt(output: string, bytes: number): Promise<number | undefined> {
  return (await latestReceipt(output, bytes))?.order;
}

/** What the job that made an output of this size warned of. */
export async function latestWarnings(output: string, bytes: number): Promise<Warning[]> {
  return (await latestReceipt(output, bytes))?.result.warnings ?? [];
}

/** Returns whether there was an output to remove. With `sha256`, an output of other contents stays. */
export async function removeOutput(path: string, sha256?: string): Promise<boolean> {
  const found = await findOutput(path);
  if (!found || (sha256 !== undefined && found.receipt.result.sha256 !== sha256)) return false;
  await rm(path, { recursive: true, force: true });
  await removeReceipt(path, found.contents.bytes);
  return true;
}

/** Gives an output and its receipt a free name, after its input was renamed to `input`. */
export async function moveOutput(from: string, to: string, input: string): Promise<void> {
  const { contents, receipt } = (await findOutput(from)) ?? {};
  if (!contents || !receipt) return;
  await mkdir(dirname(to), { recursive: true });
  await rewriteReceipt(to, { ...receipt, inputName: hashInputName(input) });
  if (!(await moveIfFree(contents, to))) return;
  await rm(from, { force: true });
  await removeReceipt(from, contents.bytes);
}
