import type { WorkerInfo } from "@ffleet/job";
import type { Overview } from "../../src/pages/overview.ts";
import { count, dotted, percent, size } from "../text.ts";
import { ActionButton, PauseButton } from "./actions.tsx";
import { Facts } from "./facts.tsx";
import { Meter, PauseBadge } from "./marks.tsx";

const tones = { ready: "good", sick: "bad", paused: "warn", draining: "warn", stopping: "warn" };

function Heading({ name, state, paused, isOutsideHours }: WorkerInfo) {
  // Outside its hours it takes only urgent jobs anyway, and no button changes that.
  const ownPauses = paused.filter((priority) => !isOutsideHours || priority === "urgent");
  return (
    <div class="heading">
      <h2>{name}</h2>
      {(state !== "paused" || ownPauses.length === 0) && <span class={`badge ${tones[state]}`}>{state}</span>}
      <PauseBadge paused={ownPauses} />
      {isOutsideHours && <span class="badge warn">outside its hours</span>}
      {state !== "draining" && state !== "stopping" && (
        <div class="aside choice">
          <PauseButton isPaused={ownPauses.length > 0} scope={{ worker: name }} what={name} />
          <ActionButton
            path={`/v1/workers/${encodeURIComponent(name)}/drain`}
            question={`Drain ${name}? It will finish its jobs and stop, and cannot be started from here.`}
            done={`${name} is draining.`}
          >
            Drain
          </ActionButton>
        </div>
      )}
    </div>
  );
}

function Abilities(worker: WorkerInfo) {
  const { host, version, ffmpeg, roots, abilities, cores, coresInUse, hardware = [] } = worker;
  const trials = hardware.map(({ name, isOffered, message, fix }) => [
    name,
    isOffered ? message : `Not offered: ${message}. Fix: ${fix}`,
  ]);
  return (
    <Facts
      of={{
        Cores: dotted(`${coresInUse} of ${cores} in use`, `up to ${size(abilities.memory)} for a job`),
        Roots: roots.map(({ name, path }) => (name ? `${name}=${path}` : path)).join(", "),
        Presets: abilities.presets.join(", "),
        Encoders: abilities.encoders.join(", "),
        ...Object.fromEntries(trials),
        Host: dotted(host, `ffleet ${version}`, `ffmpeg ${ffmpeg}`),
      }}
    />
  );
}

function Worker({ worker, briefs }: { worker: WorkerInfo; briefs: Overview["jobs"] }) {
  const { name, problem, troubles, cores, jobs } = worker;
  const owners = jobs.flatMap((job) => Array.from({ length: job.cores }, () => job.priority));
  return (
    <section aria-label={`Worker ${name}`} class="worker">
      <Heading {...worker} />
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
      {jobs.map(({ id, priority, state, cores, runsWith }) => {
        if (runsWith) return null;
        const { name = id, presets, speed, progress = 0 } = briefs[id] ?? {};
        const others = jobs.filter((job) => job.runsWith === id).length;
        const pace =
          state === "running" ? dotted(cores && count(cores, "core"), speed && `${speed}×`) : state;
        return (
          <div key={id} class={`job ${priority} ${state}`}>
            <a class="title" href={`/jobs/${id}`}>
              {name}
              {others > 0 && ` and ${count(others, "more clip")}`}
            </a>
            <span class="cause">{dotted(presets, pace, percent(progress))}</span>
            <Meter fraction={progress} />
          </div>
        );
      })}
      <Abilities {...worker} />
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
