import type { Overview } from "../../src/pages/overview.ts";
import { jobsLink } from "../text.ts";

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export function Totals({ workers, queues, deadLetters }: Overview) {
  const inState = (state: "running" | "suspended" | "waiting") => ({
    state,
    value: sum(queues.map((queue) => queue[state])),
  });
  const cores = (field: "cores" | "coresInUse") => sum(workers.map((worker) => worker[field]));
  const totals: { name: string; value: number | string; state?: string; isBad?: boolean }[] = [
    { name: "Workers", value: workers.length, isBad: workers.length === 0 },
    { name: "Cores in use", value: `${cores("coresInUse")} / ${cores("cores")}` },
    { name: "Running", ...inState("running") },
    { name: "Suspended", ...inState("suspended") },
    { name: "Waiting", ...inState("waiting") },
    { name: "Dead letters", value: deadLetters.count, state: "failed", isBad: deadLetters.count > 0 },
  ];
  return (
    <dl class="totals">
      {totals.map(({ name, value, state, isBad }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class={isBad ? "bad" : undefined}>
            <a href={state && jobsLink({ state })}>{value.toLocaleString("en")}</a>
          </dd>
        </div>
      ))}
    </dl>
  );
}
