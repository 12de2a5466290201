// With the pure half of the work: plans, commands and judgements.
export * from "@ffleet/media";
export { encode, encodeArguments, relabel, verify } from "./carry-out.ts";
export { encodeClips, hasClips, prepareClip, verifyClip } from "./clips/clips.ts";
export type { Encoded, EncodeOptions } from "./encode/pass.ts";
export { tryCommand } from "./ffmpeg-command/run.ts";
export { countSessions, type Proof, proveDevice } from "./hardware/trial.ts";
export {
  type Conversion,
  examine,
  makePlan,
  planOutput,
  planParts,
  planWithoutCopies,
  prepare,
} from "./prepare.ts";
export { probe } from "./probe/probe.ts";
export { trueLength } from "./probe/true-length.ts";
export { cutCues, cutPicture, cutPoster, cutSound, findKeyframes, type Piece } from "./segments/pieces.ts";
export { planWhole } from "./segments/plan-whole.ts";
export { BelowFloor } from "./shrink/verify.ts";
export { cuesOfFile } from "./subtitles/read-file.ts";
export { asWebVtt } from "./subtitles/write.ts";
export { CannotSplit } from "./tasks/cannot-split.ts";
export { cutDecode } from "./tasks/cut.ts";
export { encodeTask } from "./tasks/encode-task.ts";
export { joinOutput } from "./tasks/join.ts";
export { initName, type NamedPart, partsOfTask, segmentName } from "./tasks/part-file.ts";
