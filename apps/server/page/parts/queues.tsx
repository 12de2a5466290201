import type { Overview } from "../../src/pages/overview.ts";
import { duration, jobsLink } from "../text.ts";
import { PauseButton } from "./actions.tsx";
import { PriorityMark } from "./marks.tsx";

export function Queues({ queues, jobs }: Overview) {
  return (
    <section aria-label="Queues">
      <h2>Queues</h2>
      <table>
        <thead>
          <tr>
            <th>Priority</th>
            <th class="number">Waiting</th>
            <th class="number">Oldest</th>
            <th>Why the next job waits</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {queues.map(({ priority, waiting, oldestSeconds, paused, next }) => (
            <tr key={priority}>
              <td>
                <PriorityMark priority={priority} />
              </td>
              <td class="number" data-label="waiting">
                <a href={jobsLink({ priority, state: "waiting" })}>{waiting.toLocaleString("en")}</a>
              </td>
              <td class="number" data-label="oldest">
                {waiting > 0 && duration(oldestSeconds * 1000)}
              </td>
              <td class="wide cause">{jobs[next ?? ""]?.waitingReason ?? (paused && "paused")}</td>
              <td>
                <PauseButton isPaused={paused} scope={{ priority }} what={`${priority} jobs`} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
