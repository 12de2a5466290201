import type { Lease, QueueSnapshot } from "@ffleet/queue";
import type { Slot } from "./slot.ts";

// A slot's cores count against its tenant's `maxCores` for as long as it has them.

/** Clips share their cores, so only one lease of each tenant in a batch claims them. */
function claimants({ leases }: Slot): Lease[] {
  const held = leases.filter(({ isHeld }) => isHeld);
  return held.filter((lease) => lease === held.find(({ spec }) => spec.tenant === lease.spec.tenant));
}

/** Whether it may have them. One tenant's limit does not hold up a batch that has other tenants' clips. */
export async function claimCores(slot: Slot, cores: number): Promise<boolean> {
  const claiming = claimants(slot);
  // Those that were leased together each came with a claim.
  for (const lease of slot.leases) if (lease.isHeld && !claiming.includes(lease)) void lease.claim(0);
  const answers = await Promise.all(claiming.map((lease) => lease.claim(cores)));
  return answers.includes(true);
}

/** A slot that has let its cores go must ask before it takes them again, as another host may have taken its place. */
export function needsAdmission(slot: Slot): boolean {
  const leases = claimants(slot);
  return (
    slot.view().cores === 0 && leases.length > 0 && leases.every((each) => each.isCapped && !each.hasClaim)
  );
}

/** Claims the cores, or else has the slot wait in line for them. */
export async function admit(slot: Slot, cores: number): Promise<void> {
  slot.isOverLimit = !(await claimCores(slot, cores));
  if (slot.isOverLimit && !slot.hasLostCore)
    await slot.apply({ type: "suspend", slot: slot.id, reason: "its tenant is at its maxCores" });
}

export function isOverLimit(slot: Slot, requests: QueueSnapshot["requests"]): boolean {
  const verdicts = claimants(slot).map(({ id, work }) => requests[id]?.overLimit[work]);
  const mustWait = (verdict: (typeof verdicts)[number]) =>
    verdict === "displaced" || (verdict === "waits" && slot.view().cores === 0);
  return verdicts.length > 0 && verdicts.every(mustWait);
}
