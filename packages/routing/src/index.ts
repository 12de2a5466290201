export * from "./abilities.ts";
export * from "./fit.ts";
export * from "./lacks.ts";
export * from "./lanes.ts";
export * from "./needs.ts";
export { rootHolding } from "./roots.ts";
