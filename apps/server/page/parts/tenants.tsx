import type { Share, Shares } from "../../src/pages/shares.ts";
import { duration, jobsLink } from "../text.ts";
import { PauseButton } from "./actions.tsx";
import { Meter, PauseBadge } from "./marks.tsx";

function Row({ name, weight, share, cores, maxCores, paused, cpuSecondsToday, ...jobs }: Share) {
  const inState = (state: "running" | "suspended" | "waiting") => (
    <td class="number" data-label={state}>
      <a href={jobsLink({ tenant: name, state })}>{jobs[state].toLocaleString("en")}</a>
    </td>
  );
  return (
    <tr class="share-row">
      <td class="wide">
        <a class="title" href={jobsLink({ tenant: name })}>
          {name}
        </a>{" "}
        <PauseBadge paused={paused} />
      </td>
      <td class="number" data-label="weight">
        {weight}
      </td>
      <td class="number share normal" data-label="share">
        {Math.round(share * 100)}%
        <Meter fraction={share} />
      </td>
      <td class="number" data-label="cores held">
        {maxCores ? `${cores} of ${maxCores}` : cores}
      </td>
      {inState("running")}
      {inState("suspended")}
      {inState("waiting")}
      <td class="number" data-label="CPU today">
        {duration(cpuSecondsToday * 1000)}
      </td>
      <td>
        <PauseButton isPaused={paused.length > 0} scope={{ tenant: name }} what={`the jobs of ${name}`} />
      </td>
    </tr>
  );
}

export function Tenants({ tenants, count }: Shares) {
  if (count === 0) return null;
  return (
    <section aria-label="Tenants">
      <div class="heading">
        <h2>Tenants</h2>
        {count > tenants.length && (
          <span class="aside">
            the busiest {tenants.length} of {count.toLocaleString("en")}
          </span>
        )}
      </div>
      <table>
        <thead>
          <tr>
            <th>Tenant</th>
            {["Weight", "Share", "Cores held", "Running", "Suspended", "Waiting", "CPU today"].map((name) => (
              <th key={name} class="number">
                {name}
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {tenants.map((tenant) => (
            <Row key={tenant.name} {...tenant} />
          ))}
        </tbody>
      </table>
    </section>
  );
}
