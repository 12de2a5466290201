export * from "./on-device.ts";
export * from "./trial.ts";
