import type { Overview } from "../../src/pages/overview.ts";

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export function Totals({ workers, queues, deadLetters }: Overview) {
  const inState = (state: "running" | "suspended" | "waiting") => sum(queues.map((queue) => queue[state]));
  const totals: [name: string, value: number | string, isBad?: boolean][] = [
    ["Workers", workers.length, workers.length === 0],
    [
      "Cores in use",
      `${sum(workers.map(({ coresInUse }) => coresInUse))} / ${sum(workers.map(({ cores }) => cores))}`,
    ],
    ["Running", inState("running")],
    ["Suspended", inState("suspended")],
    ["Waiting", inState("waiting")],
    ["Dead letters", deadLetters.count, deadLetters.count > 0],
  ];
  return (
    <dl class="totals">
      {totals.map(([name, value, isBad]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class={isBad ? "bad" : undefined}>{value.toLocaleString("en")}</dd>
        </div>
      ))}
    </dl>
  );
}
