export const states = ["waiting", "running", "suspended", "succeeded", "failed", "cancelled"] as const;

export type State = (typeof states)[number];

export function hasEnded({ state }: { state: State }): boolean {
  return state === "succeeded" || state === "failed" || state === "cancelled";
}

export const workerStates = ["ready", "paused", "sick", "draining", "stopping"] as const;
