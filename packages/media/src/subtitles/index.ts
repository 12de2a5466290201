export * from "./cue.ts";
export { CueReader, cueListArguments } from "./embedded.ts";
export { unaskedDefaults } from "./mp4-default.ts";
export { readCues } from "./read-cues.ts";
export { srt } from "./srt.ts";
export type { ReadSubtitles } from "./tracks.ts";
export { webVtt } from "./webvtt.ts";
