export { filesOf, sourceFor } from "./edit.ts";
export { steadyIndex, tallyOf } from "./facts.ts";
export { loudnessCommands } from "./loudness.ts";
export { sharedSource, timeMapOf, withTimeline } from "./plan.ts";
export { editedChaptersFile, splice } from "./splice.ts";
export { fileOf } from "./timeline.ts";
