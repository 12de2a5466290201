import type { Priority, State } from "@ffleet/job";
import { percent } from "../text.ts";

export const priorities: Priority[] = ["urgent", "high", "normal", "low", "background"];

export const stateTones: Record<State, string> = {
  waiting: "",
  running: "busy",
  suspended: "warn",
  succeeded: "good",
  failed: "bad",
  cancelled: "",
};

export function StateBadge({ state }: { state: State }) {
  return <span class={`badge ${stateTones[state]}`}>{state}</span>;
}

export function PriorityMark({ priority }: { priority: Priority }) {
  return <span class={`priority ${priority}`}>{priority}</span>;
}

export function Meter({ fraction }: { fraction: number }) {
  return (
    <div class="meter">
      <i style={{ width: percent(fraction) }} />
    </div>
  );
}

/** The pauses of one worker or tenant. */
export function PauseBadge({ paused }: { paused: Priority[] }) {
  if (paused.length === 0) return null;
  return (
    <span class="badge warn">
      {paused.length < priorities.length ? `paused for ${paused.join(", ")}` : "paused"}
    </span>
  );
}
