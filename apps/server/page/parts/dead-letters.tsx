import type { Overview } from "../../src/pages/overview.ts";
import { count, duration, jobsLink } from "../text.ts";
import { ActionButton } from "./actions.tsx";

const path = "/v1/dead-letters/replay";

export function DeadLetters({ now, deadLetters, jobs }: Overview) {
  const all = count(deadLetters.count, "dead letter");
  return (
    <section aria-label="Dead letters">
      <div class="heading">
        <h2>Dead letters</h2>
        <div class="aside">
          {deadLetters.count > 1 && (
            <ActionButton
              path={path}
              body={{ all: true }}
              question={`Replay ${all}?`}
              done="Queued the dead letters again."
            >
              Replay all
            </ActionButton>
          )}
        </div>
      </div>
      {deadLetters.count === 0 && <p class="empty">None</p>}
      {deadLetters.ids.map((id) => {
        const { name, error, finishedAt = "" } = jobs[id] ?? {};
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
            <ActionButton path={path} body={{ ids: [id] }} done={`Queued ${name} again.`}>
              Replay
            </ActionButton>
            <p class="cause">{error.message}</p>
          </article>
        );
      })}
      {deadLetters.count > deadLetters.ids.length && <a href={jobsLink({ state: "failed" })}>All {all} →</a>}
    </section>
  );
}
