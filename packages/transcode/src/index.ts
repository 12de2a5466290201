export {
  type Cost,
  clipsCost,
  type MediaFacts,
  type Part,
  type Plan,
  partCost,
  partSchema,
} from "@ffleet/media";
export { encode, encodeArguments, verify } from "./carry-out.ts";
export { CannotSplit } from "./chunks/cannot-split.ts";
export { encodePart } from "./chunks/encode-part.ts";
export { joinParts } from "./chunks/join-parts.ts";
export { partFileName } from "./chunks/part-file.ts";
export { split } from "./chunks/split.ts";
export { encodeClips, hasClips, prepareClip, verifyClip } from "./clips/clips.ts";
export type { Encoded, EncodeOptions } from "./encode/pass.ts";
export { type Conversion, makePlan, prepare } from "./prepare.ts";
export { probe } from "./probe/probe.ts";
