export * from "./command.ts";
export * from "./plan-storyboard.ts";
export * from "./sheets.ts";
