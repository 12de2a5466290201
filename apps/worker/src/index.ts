export { createLog, type Log } from "@ffleet/service";
export { Hardware } from "./abilities/hardware.ts";
export { dryRun, type Outcome } from "./dry-run.ts";
export { type Host, inspectHost } from "./host.ts";
export { openMetricsPort } from "./metrics/port.ts";
export { Probes } from "./probes.ts";
export { Worker } from "./worker.ts";

/** Loaded on demand, as most workers serve no metrics. */
export const loadMetrics = () => import("./metrics/measure.ts");
export { coreBudget } from "./budget.ts";
