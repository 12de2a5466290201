export { findInstallation } from "./find.ts";
export { readShim, shimMark } from "./launchers.ts";
export type { Confinement } from "./process-group.ts";
export type { ProgressReport } from "./progress.ts";
export { ffmpegPreamble, Runner } from "./runner.ts";
export { proveSandbox } from "./sandbox.ts";
export type { Installation, Run, RunOptions, Tools } from "./tools.ts";
export type { Limits } from "./watchdog.ts";
