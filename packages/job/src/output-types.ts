import type { BuiltInPreset, builtInPresets, PresetOptions } from "./presets/built-in.ts";
import type { WellSpelt } from "./presets/misspelt.ts";
import type { JobFields } from "./request.ts";
import type { JobResult } from "./shown/result.ts";

// The types by which a request with `outputs` types its job's `results`.

/** One of a job's outputs. A built-in preset types its options. */
export type OutputRequest = {
  /** An absolute path, or `name://path` inside a named root. */
  output: string;
  /** Leave it out, with a warning, if the input has no stream for it. */
  optional?: boolean;
} & (
  | { [P in BuiltInPreset]: { preset: P; options?: PresetOptions<P> } }[BuiltInPreset]
  | { preset: string; options?: Record<string, unknown> }
);

export type OutputRequests = Record<string, OutputRequest>;

/** A type that is inferred has no excess properties, so a mistyped option has to be ruled out by its name. */
type NoOtherOptions<Output> = Output extends { preset: infer P extends BuiltInPreset; options: infer Given }
  ? { options: PresetOptions<P> & Record<Exclude<keyof Given, keyof PresetOptions<P>>, never> }
  : unknown;

/** What a producer adds to have several outputs made of one input. */
export type OutputsRequest<O extends OutputRequests = OutputRequests> = JobFields & {
  outputs: O & NoInfer<{ [Name in keyof O]: NoOtherOptions<O[Name]> & WellSpelt<O[Name]["preset"]> }>;
};

/** A result, with the facts that its preset always gives. */
export type ResultOf<P extends string> = P extends BuiltInPreset
  ? JobResult & Required<Pick<JobResult, (typeof builtInPresets)[P]["facts"][number]>>
  : JobResult;

type IsOptional<Output> = "optional" extends keyof Output
  ? true extends Output["optional"]
    ? true
    : false
  : false;

/** The `results` of a job that has succeeded. */
export type ResultsOf<O extends OutputRequests> = {
  [Name in keyof O as IsOptional<O[Name]> extends true ? never : Name]: ResultOf<O[Name]["preset"]>;
} & {
  [Name in keyof O as IsOptional<O[Name]> extends true ? Name : never]?: ResultOf<O[Name]["preset"]>;
};
