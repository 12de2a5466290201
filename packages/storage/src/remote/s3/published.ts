import { indexOf } from "../../intent.ts";
import type { Receipt } from "../../receipts.ts";
import { unlessMissing } from "../origin.ts";
import type { S3 } from "./client.ts";
import { eraseObject, removeAll } from "./erase.ts";
import { headUrl, isOutputVersion, outputVersionField, receiptUrl, type Shape } from "./layout.ts";

/** The object at an output's name. One that someone else wrote has no version, and so no receipt. */
export interface Published {
  tag: string;
  outputVersion?: string;
  receipt?: Receipt;
  /** Its version's files, from the output's folder. */
  files: string[];
  /** Those that the version was made with, as far as a receipt tells. */
  made: string[];
}

export async function readPublished(s3: S3, output: string, shape: Shape): Promise<Published | undefined> {
  const head = await s3.stat(headUrl(output, shape)).catch(unlessMissing);
  const outputVersion = head?.metadata[outputVersionField];
  if (!head || !isOutputVersion(outputVersion)) return head && { tag: head.tag, files: [], made: [] };
  const receipt = await s3.readJson<Receipt>(receiptUrl(output, outputVersion));
  const files = [];
  let { bytes } = head;
  for await (const file of shape.isFolder ? s3.list(`${output}/${outputVersion}/`) : []) {
    files.push(`${outputVersion}/${file.name}`);
    bytes += file.bytes;
  }
  // A tool that edits an object may keep its metadata, and a stream may have lost segments.
  const isTrue = receipt?.format === 1 && receipt.result.bytes === bytes;
  const made = (receipt?.files ?? [indexOf(shape)]).map((name) => `${outputVersion}/${name}`);
  return { tag: head.tag, outputVersion, receipt: isTrue ? receipt : undefined, files, made };
}

const fileShape: Shape = { isFolder: false };
const folderShapes: Shape[] = ["index.m3u8", "index.vtt"].map((index) => ({ isFolder: true, index }));

export async function findPublishedReceipt(s3: S3, output: string, isFolder: boolean) {
  for (const shape of isFolder ? folderShapes : [fileShape]) {
    const receipt = (await readPublished(s3, output, shape))?.receipt;
    if (receipt) return receipt;
  }
  return undefined;
}

/** As `removeOutput` for a local output. A versioned bucket keeps its history, which may hold objects of others. */
export async function removePublished(s3: S3, output: string, sha256: string): Promise<boolean> {
  for (const shape of [fileShape, ...folderShapes]) {
    const { outputVersion, receipt } = (await readPublished(s3, output, shape)) ?? {};
    if (!outputVersion || receipt?.result.sha256 !== sha256) continue;
    await s3.delete(headUrl(output, shape));
    if (shape.isFolder) await removeAll(s3, `${output}/${outputVersion}/`, { keepHistory: true });
    await eraseObject(s3, receiptUrl(output, outputVersion));
    return true;
  }
  return false;
}
