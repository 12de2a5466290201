import type { State } from "@ffleet/job";
import { useState } from "preact/hooks";
import type { JobBrief } from "../../src/pages/job-brief.ts";
import type { JobsPage } from "../../src/pages/jobs.ts";
import { useLive } from "../live.ts";
import { Frame } from "../parts/frame.tsx";
import { PriorityMark, priorities, StateBadge, stateTones } from "../parts/marks.tsx";
import { dotted, duration, type Fields, jobsLink, percent } from "../text.ts";

type Props = Pick<JobsPage, "counts"> & { filter: Fields; change: (to: Fields) => void };

function Filters({ filter, counts, change }: Props) {
  const field = (name: string, label: string) => ({
    "aria-label": label,
    value: filter[name] ?? "",
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      change({ [name]: currentTarget.value }),
  });
  return (
    <>
      <div class="filters">
        <input type="search" placeholder="File name or id" {...field("search", "Search jobs")} />
        <input placeholder="Tenant" autocapitalize="off" {...field("tenant", "Tenant")} />
        <input placeholder="Group" autocapitalize="off" {...field("group", "Group")} />
        <select {...field("priority", "Priority")}>
          <option value="">Any priority</option>
          {priorities.map((priority) => (
            <option key={priority}>{priority}</option>
          ))}
        </select>
      </div>
      <div class="choice">
        {[undefined, ...(Object.keys(stateTones) as State[])].map((state) => (
          <button
            key={state}
            type="button"
            aria-pressed={state === filter.state}
            onClick={() => change({ state })}
          >
            {state ?? "all"} <b>{state && counts?.[state].toLocaleString("en")}</b>
          </button>
        ))}
      </div>
    </>
  );
}

function Row({ job, now }: { job: JobBrief; now: number }) {
  const { id, name, state, priority, tenant, presets, progress, waitingReason, error, createdAt } = job;
  const isUnderWay = state === "running" || state === "suspended";
  const failure = error && `${error.code}: ${error.message}`;
  return (
    <tr>
      <td class="wide">
        <a class="title" href={`/jobs/${id}`}>
          {name}
        </a>
        <p class="cause">{dotted(presets, isUnderWay && percent(progress), waitingReason, failure)}</p>
      </td>
      <td>
        <StateBadge state={state} />
      </td>
      <td>
        <PriorityMark priority={priority} />
      </td>
      <td>
        <div class="name tenant">{tenant}</div>
      </td>
      <td class="number">{duration(now - Date.parse(createdAt))} ago</td>
    </tr>
  );
}

export function JobListPage() {
  const [filter, setFilter] = useState<Fields>(() =>
    Object.fromEntries(new URLSearchParams(location.search)),
  );
  const live = useLive<JobsPage>(`/console${jobsLink(filter)}`);
  const { jobs, now = 0, counts, nextCursor } = live.data ?? {};

  function change(fields: Fields) {
    const changed = { ...filter, ...fields, cursor: undefined };
    history.replaceState(null, "", jobsLink(changed));
    setFilter(changed);
  }

  return (
    <Frame title="Jobs" live={live}>
      <Filters filter={filter} counts={counts} change={change} />
      <section aria-label="Jobs">
        {jobs?.length === 0 && <p class="empty">No job matches.</p>}
        <table hidden={!jobs?.length}>
          <thead>
            <tr>
              <th>File</th>
              <th>State</th>
              <th>Priority</th>
              <th>Tenant</th>
              <th class="number">Added</th>
            </tr>
          </thead>
          <tbody>
            {jobs?.map((job) => (
              <Row key={job.id} job={job} now={now} />
            ))}
          </tbody>
        </table>
        {(filter.cursor ?? nextCursor) && (
          <nav aria-label="Pages">
            {filter.cursor && <a href={jobsLink({ ...filter, cursor: undefined })}>← Newest</a>}
            {nextCursor && <a href={jobsLink({ ...filter, cursor: nextCursor })}>Older →</a>}
          </nav>
        )}
      </section>
    </Frame>
  );
}
