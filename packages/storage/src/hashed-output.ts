import { FleetError, type OutputFacts, type Result } from "@ffleet/job";
import { type Contents, hashAndFlush, hashContents, readContents } from "./contents.ts";
import { duplicateFolder } from "./move.ts";

/** A verified output in its staging folder, on disk and hashed. */
export interface HashedOutput {
  contents: Contents;
  result: Result;
}

/** `keepInPlace` leaves the staged files where they are too, for viewers of a preview. */
export async function hashOutput(
  path: string,
  facts: OutputFacts,
  keepInPlace = false,
): Promise<HashedOutput> {
  let contents = await readContents(path);
  if (contents && keepInPlace) {
    await duplicateFolder(contents, `${path}.published`);
    contents = await readContents(`${path}.published`);
  }
  if (!contents) throw new FleetError("STORAGE_FAILED", "the staged output disappeared");
  const sha256 = await hashContents(contents, hashAndFlush);
  return { contents, result: { ...facts, bytes: contents.bytes, sha256 } };
}
