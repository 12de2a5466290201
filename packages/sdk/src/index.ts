export type {
  BuiltInPreset,
  CreatedToken,
  DailyUsage,
  EditRequest,
  ErrorCode,
  FailureCode,
  InputLimits,
  Job,
  JobError,
  JobRequest,
  JobResult as Result,
  KeptPart,
  LogChunk,
  MediaInfo,
  OperatorPreset,
  OutputRequest,
  OutputRequests,
  OutputSpec,
  OutputsRequest,
  PresetOptions,
  Priority,
  ResultOf,
  ResultsOf,
  Root,
  State,
  Tenant,
  TenantSettings,
  Token,
  TokenRequest,
  Usage,
  Warning,
  WorkerInfo,
} from "@ffleet/job";
export { FleetError, priorities, states } from "@ffleet/job";
export type { FleetLike } from "./client.ts";
export type { UploadOptions } from "./files.ts";
export { Fleet } from "./fleet.ts";
export type { Tokens } from "./tokens.ts";
export type * from "./types.ts";
