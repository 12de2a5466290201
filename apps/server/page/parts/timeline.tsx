import { useState } from "preact/hooks";
import type { Overview } from "../../src/pages/overview.ts";
import type { Span } from "../../src/pages/timeline-rows.ts";
import { count, dotted, duration } from "../text.ts";
import { PriorityMark } from "./marks.tsx";

const windowMinutes = [1, 5, 15];

export function Timeline({ now, workers, queues, jobs }: Overview) {
  const [minutes, setMinutes] = useState(1);
  const windowMs = minutes * 60_000;
  const start = now - windowMs;

  function bar({ id, priority, cores, from, to, failure }: Span) {
    const left = Math.max(from, start);
    const share = (ms: number) => `${(ms / windowMs) * 100}%`;
    const name = jobs[id]?.name ?? id;
    const grant = cores > 0 ? count(cores, "core") : "suspended";
    return (
      <a
        key={`${id} ${from}`}
        href={`/jobs/${id}`}
        class={`span ${priority} ${failure ? "failed" : cores > 0 ? "running" : "suspended"}`}
        style={{ left: share(left - start), width: share(to - left) }}
        title={dotted(name, priority, grant, duration(to - from), failure)}
      >
        {failure ? `✕ ${name}: ${failure}` : cores > 0 ? name : "suspended"}
      </a>
    );
  }

  if (workers.length === 0) return null;
  return (
    <section aria-label="Timeline">
      <div class="heading">
        <h2>Timeline</h2>
        <div class="legend">
          {queues.map(({ priority }) => (
            <PriorityMark key={priority} priority={priority} />
          ))}
        </div>
        <div class="choice">
          {windowMinutes.map((choice) => (
            <button
              key={choice}
              type="button"
              aria-pressed={choice === minutes}
              onClick={() => setMinutes(choice)}
            >
              {choice} min
            </button>
          ))}
        </div>
      </div>
      <div class="timeline">
        {workers.map(({ name, rows }) => (
          <>
            <div class="name" title={name}>
              {name}
            </div>
            <div class="lanes">
              {rows.map((row, index) => {
                const bars = row.filter(({ to }) => to > start).map(bar);
                return (
                  bars.length > 0 && (
                    <div key={index} class="lane">
                      {bars}
                    </div>
                  )
                );
              })}
            </div>
          </>
        ))}
        <div class="axis">
          {[4, 3, 2, 1].map((quarters) => (
            <span key={quarters}>−{duration((windowMs * quarters) / 4)}</span>
          ))}
          <span>now</span>
        </div>
      </div>
    </section>
  );
}
