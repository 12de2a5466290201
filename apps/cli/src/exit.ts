import { FleetError, isUnreachable } from "@ffleet/job";

export const exitCodes = { done: 0, jobFailed: 1, usage: 2, redisUnreachable: 3, interrupted: 130 } as const;

export function exitCodeFor(error: unknown): number {
  if (!(error instanceof FleetError)) return exitCodes.jobFailed;
  return isUnreachable(error) ? exitCodes.redisUnreachable : exitCodes.usage;
}

export function usageError(message: string): FleetError {
  return new FleetError("INVALID_JOB", message);
}
