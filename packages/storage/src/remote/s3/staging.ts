import { unlessMissing } from "../origin.ts";
import type { S3 } from "./client.ts";
import { erase, eraseObject, removeAll } from "./erase.ts";
import {
  headUrl,
  isOutputVersion,
  outputVersionField,
  outputVersionOf,
  receiptUrl,
  type Shape,
  stagingUrl,
} from "./layout.ts";

/**
 * What a holder writes down before each step that leaves something in the bucket. R2 and Google's store take one
 * write a second to a key, so each step's note is an object of its own, which repeats the earlier ones.
 */
export interface Note extends Shape {
  /** The id of its upload to the output's name. */
  upload?: string;
  /** The version that it is about to replace. */
  replaces?: string;
}

export type Step = "upload" | "replaces";

/** The name of a holder's first note, or of that for a later step. */
export function noteName(holder: string, step?: Step): string {
  return step ? `${holder}~${step}` : holder;
}

export function holderOf(noteName: string): string {
  return noteName.replace(/~\w+$/, "");
}

/** A holder that died while it asked for an upload never learnt the id, and so sent no part. */
async function abortEmptyUploads(s3: S3, url: string): Promise<void> {
  for (const upload of await s3.uploads(url))
    if (upload.url === url && !(await s3.partTags(upload))?.length) await s3.abort(upload);
}

/** What a holder may have left in the bucket. */
export interface Remains {
  holder: string;
  note: Note;
  /** The names of its notes. */
  notes: string[];
  /** It may have begun an upload whose id is not in its note. */
  wasAsking: boolean;
}

/** Ends a holder's chance to publish, then removes whichever of its version and the one before is not published. */
export async function reconcile(
  s3: S3,
  output: string,
  { holder, note, notes, wasAsking }: Remains,
): Promise<void> {
  const url = headUrl(output, note);
  if (note.upload) await s3.abort({ url, id: note.upload });
  else if (wasAsking) await abortEmptyUploads(s3, url);
  const published = (await s3.stat(url).catch(unlessMissing))?.metadata[outputVersionField];
  const own = outputVersionOf(holder);
  if (own !== published) {
    if (note.isFolder) await removeAll(s3, `${output}/${own}/`);
    await eraseObject(s3, receiptUrl(output, own));
  }
  if (isOutputVersion(note.replaces) && note.replaces !== published) {
    if (note.isFolder) await removeAll(s3, `${output}/${note.replaces}/`, { keepHistory: true });
    await s3.delete(receiptUrl(output, note.replaces));
  }
  const folder = stagingUrl(output);
  const urls = notes.map((name) => folder + name);
  await erase(s3, folder + holder, urls, (url) => holderOf(url) === folder + holder);
}

/** Clears up after a holder that is gone, or removes a folder of checkpoints. */
export async function removeStaging(s3: S3, output: string, holder: string): Promise<void> {
  const folder = stagingUrl(output);
  if (holder.startsWith("chunks-")) return removeAll(s3, `${folder}${holder}/`);
  const notes = (await s3.names(folder + holder))
    .map((rest) => holder + rest)
    .filter((name) => holderOf(name) === holder);
  let note: Note | undefined;
  for (const name of notes) {
    const found = await s3.readJson<Note>(folder + name);
    if (found) note = { ...note, ...found };
  }
  if (note) await reconcile(s3, output, { holder, note, notes, wasAsking: true });
}
