export * from "./peaks.ts";
export * from "./plan-waveform.ts";
