export type { Checkpoints, Footprint, Opening, Stage, Watch } from "./backend.ts";
export { hashSample, readContents, readSample, sha256 } from "./contents.ts";
export type { Destination } from "./destination.ts";
export { Files } from "./files/files.ts";
export type { FileVersion, StagedUpload } from "./files/stored-file.ts";
export { type HashedOutput, hashOutput } from "./hashed-output.ts";
export { freeBytes } from "./health.ts";
export { mountPointOf } from "./identity/describe.ts";
export type { RecipeKey } from "./intent.ts";
export { keptResult } from "./kept.ts";
export { MarkerFiles, type MarkerQuestion, type RootReport } from "./marker-files.ts";
export { findOwnOutput, latestAddedAt, latestWarnings, moveOutput, removeOutput } from "./own-outputs.ts";
export { isInside, resolveLinks } from "./paths.ts";
export { findOutput, isNamedAfter } from "./receipts.ts";
export type { Signature } from "./remote/origin.ts";
export type { Reader } from "./remote/reader.ts";
export { unlessAborted } from "./remote/retries.ts";
export {
  findOriginals,
  isReplaced,
  type Original,
  purgeOriginal,
  restoreOriginal,
} from "./replacing/originals.ts";
export { shrunkFrom } from "./replacing/replacement.ts";
export { isAtOrIn, wouldReplace } from "./resolved-location.ts";
export { Roots, showRoot } from "./roots.ts";
export { shared } from "./shared-calls.ts";
export { assertUnchanged, type Source } from "./source.ts";
export { stagingLocation } from "./staging.ts";
export { openRemote, Storage, urlOf } from "./storage.ts";
