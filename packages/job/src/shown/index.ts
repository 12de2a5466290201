// What a fleet shows its users. The types and the OpenAPI document both follow from these schemas. Nothing is parsed
// with them, so only the server loads them, and the package's index has just the types.
export * from "./job.ts";
export * from "./result.ts";
export * from "./totals.ts";
export * from "./worker.ts";
