import type { Job } from "@ffleet/job";
import type { Page } from "@ffleet/sdk";
import type { Overview } from "../../src/pages/overview.ts";
import { count, duration, jobsLink } from "../text.ts";
import { ActionButton } from "./actions.tsx";

const path = "/v1/dead-letters/replay";

export function ReplayButton({ id, name }: { id: string; name: string }) {
  return (
    <ActionButton path={path} body={{ ids: [id] }} done={`Queued ${name} again.`}>
      Replay
    </ActionButton>
  );
}

export function DeadLetters({ now, deadLetters, jobs }: Overview) {
  const all = count(deadLetters.count, "dead letter");
  return (
    <section aria-label="Dead letters">
      <div class="heading">
        <h2>Dead letters</h2>
        {deadLetters.count > 1 && (
          <ActionButton
            path={path}
            body={{ all: true }}
            question={`Replay ${all}?`}
            done={({ items }: Page<Job>) => `Queued ${count(items.length, "dead letter")} again.`}
          >
            Replay all
          </ActionButton>
        )}
      </div>
      {deadLetters.count === 0 && <p class="empty">None</p>}
      {deadLetters.ids.map((id) => {
        const { name = id, error, finishedAt = "" } = jobs[id] ?? {};
        if (!error) return null;
        return (
          <article key={id} class="dead-letter">
            <div class="heading">
              <a class="title" href={`/jobs/${id}`}>
                {name}
              </a>
              <code class="badge bad">{error.code}</code>
              <span class="cause">{duration(now - Date.parse(finishedAt))} ago</span>
            </div>
            <ReplayButton id={id} name={name} />
            <p class="cause">{error.message}</p>
          </article>
        );
      })}
      {deadLetters.count > deadLetters.ids.length && <a href={jobsLink({ state: "failed" })}>All {all} →</a>}
    </section>
  );
}
