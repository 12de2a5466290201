import { builtInPresets, failureCodes, type WorkerInfo } from "@ffleet/job";
import { Counter, Gauge, Histogram, type Registry } from "prom-client";
import type { Host } from "../host.ts";
import type { Worker } from "../worker.ts";

type Pool = Pick<WorkerInfo, "jobs" | "cores" | "coresInUse">;

const countSuspended = ({ jobs }: Pool) => jobs.filter(({ state }) => state === "suspended").length;

const gauges: [name: string, help: string, read: (info: Pool) => number][] = [
  ["suspended_jobs", "Jobs that are suspended on this worker.", countSuspended],
  ["cores", "The core budget.", (info) => info.cores],
  ["cores_in_use", "Cores granted to running jobs.", (info) => info.coresInUse],
];

/** Keeps a worker's metrics in the registry. No label takes its value from a producer. */
export function measure({ work }: Worker, host: Host, registry: Registry): void {
  const registers = [registry];
  const presets = [...Object.keys(builtInPresets), ...host.presets.map(({ name }) => name)];
  const counter = (name: string, help: string, label: string, values: readonly string[]) => {
    const metric = new Counter({ name, help, labelNames: [label], registers });
    // A series that is born at 1 shows no increase, so the first timeout would raise no alert.
    for (const value of values) metric.inc({ [label]: value }, 0);
    return metric;
  };
  const histogram = (name: string, help: string, buckets: number[]) =>
    new Histogram({ name, help, buckets, labelNames: ["preset", "action"], registers });

  const successes = counter("ffleet_job_succeeded_total", "Jobs that succeeded.", "preset", presets);
  const timeouts = counter(
    "ffleet_job_timeout_total",
    "Attempts stopped by TIMEOUT or NO_PROGRESS.",
    "preset",
    presets,
  );
  const failures = counter("ffleet_attempt_failures_total", "Attempts that failed.", "code", failureCodes);
  const preemptions = counter("ffleet_preemptions_total", "Jobs displaced by urgent ones.", "how", [
    "suspend",
    "evict",
  ]);
  const duration = histogram(
    "ffleet_encode_duration_seconds",
    "Running time of successful attempts, suspensions left out.",
    [0.25, 1, 2.5, 10, 30, 120, 600, 1800, 7200, 28_800],
  );
  const factor = histogram(
    "ffleet_encode_realtime_factor",
    "Running time over media time of successful attempts.",
    [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10],
  );

  const slots = new Gauge({ name: "ffleet_pool_active_workers", help: "ffmpeg slots in use.", registers });
  work.on("slots", (running) => slots.set(running));
  for (const [name, help, read] of gauges) {
    const gauge = new Gauge({ name: `ffleet_pool_${name}`, help, registers });
    work.on("presence", (info) => gauge.set(read(info)));
  }
  work.on("preempted", (how) => preemptions.inc({ how }));
  work.on("attempt", ({ preset: asked, outcome, seconds, realtimeFactor }) => {
    const preset = presets.includes(asked) ? asked : "unknown";
    if ("code" in outcome) {
      if (failureCodes.some((code) => code === outcome.code)) failures.inc(outcome);
      if (outcome.code === "TIMEOUT" || outcome.code === "NO_PROGRESS") timeouts.inc({ preset });
      return;
    }
    successes.inc({ preset });
    if (outcome.action === "skip" || outcome.action === "keep") return;
    duration.observe({ preset, ...outcome }, seconds);
    if (realtimeFactor !== undefined) factor.observe({ preset, ...outcome }, realtimeFactor);
  });
}
