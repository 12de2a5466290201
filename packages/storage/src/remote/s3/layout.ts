import { posix } from "node:path";
import { sha256 } from "../../contents.ts";
import { type Intent, indexOf } from "../../intent.ts";
import { hiddenFolder } from "../../paths.ts";

// The keys that ffleet uses around an output. Each lease uploads its own *version* of the output: a receipt and, for a
// folder, a subfolder of files. One conditional write of one object, whose metadata names that version, publishes it
// all. These versions are ffleet's own, and have nothing to do with a bucket's versioning.

export type Shape = Pick<Intent, "isFolder" | "index">;

/** The key in the published object's metadata. It is stored, so its spelling cannot change. */
export const outputVersionField = "ffleet-edition";

export function outputVersionOf(stagingName: string): string {
  return sha256(stagingName).slice(0, 12);
}

export function isOutputVersion(text: string | undefined): text is string {
  return /^[\da-f]{12}$/.test(text ?? "");
}

/** Whether a file below a stream's folder is one of a version's. */
export function isInOutputVersion(name: string): boolean {
  return /^[\da-f]{12}\/[^/]+$/.test(name);
}

/** The object whose writing publishes the output. */
export function headUrl(output: string, shape: Shape): string {
  return shape.isFolder ? `${output}/${indexOf(shape)}` : output;
}

function hiddenUrl(output: string, kind: string): string {
  const folder = output.slice(0, output.lastIndexOf("/"));
  return `${folder}/${hiddenFolder}/${kind}/${sha256(posix.basename(output)).slice(0, 32)}`;
}

export function receiptUrl(output: string, outputVersion: string): string {
  return `${hiddenUrl(output, "receipts")}-${outputVersion}.json`;
}

/** Holds a note from each holder that is uploading, and the checkpoints' folders. */
export function stagingUrl(output: string): string {
  return `${hiddenUrl(output, "staging")}/`;
}
