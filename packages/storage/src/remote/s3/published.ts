import { hashInputName, type Receipt } from "../../receipts.ts";
import { unlessMissing } from "../origin.ts";
import type { S3 } from "./client.ts";
import { editionField, headUrl, isEdition, receiptUrl, type Shape } from "./layout.ts";

/** The object at an output's name. One that someone else wrote has no edition, and so no receipt. */
export interface Published {
  tag: string;
  edition?: string;
  receipt?: Receipt;
  /** Of that object, and of its edition's files. */
  urls: string[];
}

export async function readPublished(s3: S3, output: string, shape: Shape): Promise<Published | undefined> {
  const head = await s3.stat(headUrl(output, shape)).catch(unlessMissing);
  const edition = head?.metadata[editionField];
  if (!head || !isEdition(edition)) return head && { tag: head.tag, urls: [head.url] };
  const receipt = await s3.readJson<Receipt>(receiptUrl(output, edition));
  const urls = [head.url];
  let { bytes } = head;
  for await (const file of shape.isFolder ? s3.list(`${output}/${edition}/`) : []) {
    urls.push(`${output}/${edition}/${file.name}`);
    bytes += file.bytes;
  }
  // A tool that edits an object may keep its metadata, and a stream may have lost segments.
  const isTrue = receipt?.format === 1 && receipt.result.bytes === bytes;
  return { tag: head.tag, edition, receipt: isTrue ? receipt : undefined, urls };
}

/** As `madeFrom` for a local output. */
export async function madeFrom(s3: S3, output: string, isFolder: boolean) {
  for (const index of isFolder ? ["index.m3u8", "index.vtt"] : [undefined]) {
    const receipt = (await readPublished(s3, output, { isFolder, index }))?.receipt;
    if (receipt) return (input: string) => hashInputName(input) === receipt.inputName;
  }
  return undefined;
}
