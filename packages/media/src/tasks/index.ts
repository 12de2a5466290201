export { taskCommand } from "./command.ts";
export { type CutLimits, frameTotal, hasFramesOf, needsIndex, planCuts } from "./cuts.ts";
export {
  costOf,
  type Decode,
  isCuttable,
  isIndexable,
  isSeekable,
  type Sharers,
  secondsOfTask,
  shareDecodes,
  tasksOf,
  type VideoPlan,
} from "./decode.ts";
export { chunkList, hasOwnTimes, type JoinFiles, joinHlsCommand, joinWebCommand } from "./join.ts";
export { readPartTrack, readTrailer, trailerBox } from "./part-file.ts";
export { type Part, partsFor } from "./parts.ts";
export { encodingPlans, picturesOf } from "./pictures.ts";
export { type Cuts, cutsSchema, type Task } from "./task.ts";
