import { posix } from "node:path";
import { sha256 } from "../../contents.ts";
import { type Intent, indexOf } from "../../intent.ts";
import { hiddenFolder } from "../../paths.ts";

// Where things lie around an output. Each holder makes its own *edition* of it: a receipt and, for a stream, a
// subfolder of segments. One conditional write of one object, which names the edition, then publishes it all.

export type Shape = Pick<Intent, "isFolder" | "index">;

/** In the metadata of the published object. */
export const editionField = "ffleet-edition";

export function editionOf(stagingName: string): string {
  return sha256(stagingName).slice(0, 12);
}

export function isEdition(text: string | undefined): text is string {
  return /^[\da-f]{12}$/.test(text ?? "");
}

/** Whether a file below a stream's folder is one of an edition's. */
export function isInEdition(name: string): boolean {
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

export function receiptUrl(output: string, edition: string): string {
  return `${hiddenUrl(output, "receipts")}-${edition}.json`;
}

/** Holds a note from each holder that is uploading, and the checkpoints' folders. */
export function stagingUrl(output: string): string {
  return `${hiddenUrl(output, "staging")}/`;
}
