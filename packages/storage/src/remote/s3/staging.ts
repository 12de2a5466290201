import { unlessMissing } from "../origin.ts";
import type { S3 } from "./client.ts";
import { editionField, editionOf, headUrl, isEdition, receiptUrl, type Shape, stagingUrl } from "./layout.ts";
import { severalAtOnce } from "./upload.ts";

/** What a holder writes down before each step that leaves something in the bucket. */
export interface Note extends Shape {
  /** The id of its upload to the output's name; null while it is asking for one. */
  upload?: string | null;
  /** The edition that it is about to replace. */
  replaces?: string;
}

/** Only for prefixes that ffleet made up. */
export async function removeAll(s3: S3, prefix: string): Promise<void> {
  const [uploads, names] = await Promise.all([s3.uploads(prefix), s3.names(prefix)]);
  await severalAtOnce(uploads, (upload) => s3.abort(upload));
  // A film's stream is thousands of objects, and not every store can delete several in one request.
  await severalAtOnce(names, (name) => s3.delete(prefix + name), 32);
}

async function abortUpload(s3: S3, url: string, id: Note["upload"]): Promise<void> {
  if (id) await s3.abort({ url, id });
  if (id !== null) return;
  // The holder never learnt the id, so it sent no part.
  for (const upload of await s3.uploads(url))
    if (upload.url === url && !(await s3.hasParts(upload))) await s3.abort(upload);
}

/** Ends a holder's chance to publish, then removes whichever of its edition and the one before is not published. */
export async function settle(s3: S3, output: string, name: string, note: Note): Promise<void> {
  const url = headUrl(output, note);
  await abortUpload(s3, url, note.upload);
  const published = (await s3.stat(url).catch(unlessMissing))?.metadata[editionField];
  for (const edition of [editionOf(name), note.replaces]) {
    if (!isEdition(edition) || edition === published) continue;
    if (note.isFolder) await removeAll(s3, `${output}/${edition}/`);
    await s3.delete(receiptUrl(output, edition));
  }
  await s3.delete(stagingUrl(output) + name);
}

/** Clears up after a holder that is gone, or removes a folder of checkpoints. */
export async function removeStaging(s3: S3, output: string, name: string): Promise<void> {
  if (name.startsWith("chunks-")) return removeAll(s3, `${stagingUrl(output)}${name}/`);
  const note = await s3.readJson<Note>(stagingUrl(output) + name);
  if (note) await settle(s3, output, name, note);
}
