import type { Result } from "@ffleet/job";
import type { JobDetail } from "../../src/pages/jobs.ts";
import { count, dotted, duration, percent, size } from "../text.ts";
import { Facts } from "./facts.tsx";
import { Meter } from "./marks.tsx";

function describe({ action, bytes, width, height, durationSeconds, loudness }: Result): string {
  return dotted(
    action,
    size(bytes),
    width && `${width}×${height}`,
    durationSeconds && duration(durationSeconds * 1000),
    loudness && `${loudness.after} LUFS`,
  );
}

export function Outputs({ job, outputs }: JobDetail) {
  const absent = job.state === "succeeded" ? "left out" : job.finishedAt ? "not made" : "not made yet";
  return (
    <section aria-label="Outputs">
      <h2>Outputs</h2>
      {outputs.map(({ name, preset, options, output, optional, result, failure }) => (
        <article key={name}>
          <div class="heading">
            <span class="title">
              {dotted(job.outputs && name !== preset && name, preset, optional && "optional")}
            </span>
            <span class={`badge ${failure ? "bad" : result ? "good" : ""}`}>
              {failure ? "failed" : result ? "published" : absent}
            </span>
          </div>
          {failure && <p class="bad">{failure}</p>}
          <Facts
            of={{
              Location: output,
              Options: Object.keys(options).length > 0 && JSON.stringify(options),
              Result: result && describe(result),
              // Once the job has succeeded, all its warnings are at the top.
              Warnings: !job.result && result?.warnings.map(({ message }) => message).join("; "),
            }}
          />
        </article>
      ))}
    </section>
  );
}

export function Tasks({ job, tasks }: JobDetail) {
  if (!tasks) return null;
  return (
    <section aria-label="Tasks">
      <div class="heading">
        <h2>Tasks</h2>
        <span class="aside">
          {count(tasks.count, "task")}, {tasks.left || "none"} left
        </span>
      </div>
      {tasks.open.map(({ index, state, worker, progress }) => (
        <div key={index} class={`job ${job.priority} ${state}`}>
          <span class="name">Task {index}</span>
          <span class="cause">{dotted(state, worker, worker && percent(progress))}</span>
          <Meter fraction={progress} />
        </div>
      ))}
    </section>
  );
}
