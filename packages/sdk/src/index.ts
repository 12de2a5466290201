export type {
  BuiltInPreset,
  DailyUsage,
  ErrorCode,
  Job,
  JobError,
  JobRequest,
  OperatorPreset,
  OutputRequest,
  OutputRequests,
  OutputSpec,
  OutputsRequest,
  PresetOptions,
  Priority,
  Result,
  ResultOf,
  ResultsOf,
  Root,
  State,
  Tenant,
  TenantSettings,
  Usage,
  Warning,
  WorkerInfo,
} from "@ffleet/job";
export { FleetError, priorities, states } from "@ffleet/job";
export { Fleet } from "./fleet.ts";
export type * from "./types.ts";
