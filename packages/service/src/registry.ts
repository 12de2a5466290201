import type { Registry } from "prom-client";

/** A process's metrics, with Node's own in it. Commands that serve none do not load the library. */
export async function createRegistry(): Promise<Registry> {
  const { collectDefaultMetrics, Registry } = (await import("prom-client")).default;
  const register = new Registry();
  collectDefaultMetrics({ register });
  // Gauges named like counters, which promtool refuses. Each has a twin without the suffix.
  for (const kind of ["handles", "requests", "resources"])
    register.removeSingleMetric(`nodejs_active_${kind}_total`);
  return register;
}
