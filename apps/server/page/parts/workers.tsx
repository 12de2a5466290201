import type { WorkerInfo } from "@ffleet/job";
import type { Overview } from "../../src/pages/overview.ts";
import { count, nameOf } from "../text.ts";

function Worker({ worker, briefs }: { worker: WorkerInfo; briefs: Overview["jobs"] }) {
  const { name, host, state, problem, troubles, cores, coresInUse, jobs } = worker;
  const owners = jobs.flatMap((job) => Array.from({ length: job.cores }, () => job.priority));
  return (
    <section aria-label={`Worker ${name}`}>
      <div class="heading">
        <h2 title={`on ${host}`}>{name}</h2>
        <span
          class={`badge ${{ ready: "good", sick: "bad", paused: "", draining: "", stopping: "" }[state]}`}
        >
          {state}
        </span>
        <span class="aside">
          {coresInUse} of {count(cores, "core")}
        </span>
      </div>
      <div class="cores">
        {Array.from({ length: cores }, (_, core) => (
          <i key={core} class={owners[core]} />
        ))}
      </div>
      {[...new Set([problem ?? [], troubles].flat())].map((text) => (
        <p key={text} class="bad">
          {text}
        </p>
      ))}
      {jobs.length === 0 && !problem && <p class="empty">Idle</p>}
      {jobs.map(({ id, priority, state, cores }) => {
        const job = briefs[id];
        const percent = Math.floor((job?.progress ?? 0) * 100);
        const facts = state === "running" ? [count(cores, "core"), job?.speed && `${job.speed}×`] : [state];
        return (
          <div key={id} class={`job ${priority} ${state}`}>
            <a class="name" href={`/v1/jobs/${id}`} title={job?.input}>
              {nameOf(job) || id}
            </a>
            <span class="aside">{[job?.preset, ...facts, `${percent}%`].filter(Boolean).join(" · ")}</span>
            <div class="meter">
              <i style={{ width: `${percent}%` }} />
            </div>
          </div>
        );
      })}
    </section>
  );
}

export function Workers({ workers, jobs }: Overview) {
  return (
    <div class="workers">
      {workers.map((worker) => (
        <Worker key={`${worker.name} ${worker.startedAt}`} worker={worker} briefs={jobs} />
      ))}
      {workers.length === 0 && (
        <section class="empty">
          No worker is running. Start one with <code>ffleet worker --root /path/to/media</code>
        </section>
      )}
    </div>
  );
}
