import type { WorkerInfo } from "@ffleet/job";
import { showRoot } from "@ffleet/storage";
import { table } from "./text.ts";

function stateText({ state, isOutsideHours, paused }: WorkerInfo): string {
  if (state !== "ready" || paused.length === 0) return state;
  return isOutsideHours ? "outside its hours" : `paused for ${paused.join(", ")}`;
}

export function workerTable(workers: WorkerInfo[]): string[] {
  const cells = workers.map((worker) => {
    const { name, version, problem, cores, coresInUse, jobs, roots, abilities } = worker;
    const suspended = jobs.filter(({ state }) => state === "suspended").length;
    return [
      name,
      problem ? `${stateText(worker)}: ${problem}` : stateText(worker),
      `${coresInUse}/${cores}`,
      String(jobs.length - suspended),
      String(suspended),
      roots.map(showRoot).join(", "),
      version,
      abilities.presets.join(", "),
      abilities.encoders.join(", "),
    ];
  });
  return table([
    ["WORKER", "STATE", "CORES", "RUNNING", "SUSPENDED", "ROOTS", "VERSION", "PRESETS", "ENCODERS"],
    ...cells,
  ]);
}

/** What each worker cannot do for now, short of being sick. */
export function troublesOf(workers: WorkerInfo[]): string[] {
  return workers.flatMap(({ name, problem, troubles }) =>
    troubles.filter((trouble) => trouble !== problem).map((trouble) => `${name}: ${trouble}`),
  );
}

/** What each worker's trials of hardware encoders have shown. */
export function hardwareOf(workers: WorkerInfo[]): string[] {
  return workers.flatMap(({ name: worker, hardware = [] }) =>
    hardware.map(({ name, isOffered, message, fix }) =>
      isOffered
        ? `${worker}: ${name}: ${message}`
        : `${worker}: ${name} is not offered: ${message}; fix: ${fix}`,
    ),
  );
}

function traitsOf({ version, ffmpeg, roots, abilities }: WorkerInfo): string[] {
  return [
    `ffleet ${version}`,
    `ffmpeg ${ffmpeg}`,
    // Hosts may mount a named root wherever they like.
    ...roots.map(({ name, path }) => `the root ${name ?? path}`),
    ...abilities.presets.map((preset) => `the preset ${preset}`),
    ...abilities.encoders.map((encoder) => `the encoder ${encoder}`),
  ];
}

/** A sentence for each thing that some workers have and others lack. It names the fewer of the two. */
export function differencesAmong(workers: WorkerInfo[]): string[] {
  const names = (some: WorkerInfo[]) => some.map(({ name }) => name).join(", ");
  return [...new Set(workers.flatMap(traitsOf))].flatMap((trait) => {
    const having = workers.filter((worker) => traitsOf(worker).includes(trait));
    const lacking = workers.filter((worker) => !having.includes(worker));
    if (lacking.length === 0) return [];
    return having.length <= lacking.length
      ? `only ${names(having)} ${having.length > 1 ? "have" : "has"} ${trait}`
      : `${names(lacking)} ${lacking.length > 1 ? "lack" : "lacks"} ${trait}`;
  });
}
