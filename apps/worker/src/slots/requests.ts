import { cancelledError, FleetError, rank } from "@ffleet/job";
import { JobLease, type Lease, type QueueSnapshot, TaskLease } from "@ffleet/queue";
import { isOverLimit } from "./claims.ts";
import { Displaced, type Slot } from "./slot.ts";

type Asked = Pick<QueueSnapshot, "requests" | "pauses">;

/** Why a slot must stop for what has been asked of its jobs, if it must. */
function reasonToStop({ leases }: Slot, requests: Asked["requests"]): Error | undefined {
  // If the output is there, a cancel has come too late. Stopping would break off the look that tells.
  const mayBeCancelled = (lease: Lease) => !(lease instanceof JobLease && lease.mayBePublished);
  if (leases.some((lease) => requests[lease.id]?.cancel && mayBeCancelled(lease))) {
    // Clips that share a process all go back, and the cancelled one ends on its way.
    if (leases.length > 1) return new Displaced("a job in its batch of short files was cancelled");
    return new FleetError(cancelledError.code, cancelledError.message);
  }
  const isUnwanted = leases.some((lease) => lease instanceof TaskLease && !requests[lease.id]?.wantsTasks);
  return isUnwanted ? new Displaced("its job no longer needs this task") : undefined;
}

/** Passes promotions, pauses, cancels and tenants' limits on to a slot. `answered` are the ids that the requests answer for. */
export function applyRequests(slot: Slot, { requests, pauses }: Asked, answered: string[]): void {
  if (!slot.leases.every(({ id }) => answered.includes(id))) return;
  const [highest] = slot.leases
    .flatMap(({ id }) => requests[id]?.priority ?? [])
    .sort((a, b) => rank(a) - rank(b));
  slot.priority = highest ?? slot.priority;
  slot.isPaused =
    pauses[slot.priority] === "now" || slot.leases.every(({ id }) => requests[id]?.pause === "now");
  slot.isOverLimit = !slot.isPaused && isOverLimit(slot, requests);
  const reason = slot.tools.stopReason ? undefined : reasonToStop(slot, requests);
  if (reason) slot.stop(reason, "terminate");
}
