import { setTimeout as sleep } from "node:timers/promises";
import type { Host, Log } from "@ffleet/worker";
import type { Registry } from "prom-client";
import { exitCodes } from "./exit.ts";
import { onStopSignal } from "./signals.ts";

export function exitCodeAfter(signal: NodeJS.Signals): number {
  return signal === "SIGINT" ? exitCodes.interrupted : exitCodes.done;
}

/**
 * Runs a worker until it is done or asked to stop. A second request cuts its grace period short. Returns the exit code.
 * `shared` holds the metrics of a server in the same process.
 */
export async function serveJobs(host: Host, address: string, log: Log, shared?: Registry): Promise<number> {
  const { loadMetrics, openMetricsPort, Worker } = await import("@ffleet/worker");
  const { createRegistry } = await import("@ffleet/service");
  const hasPort = host.settings.FFLEET_METRICS_PORT !== undefined;
  const registry = shared ?? (hasPort ? await createRegistry() : undefined);
  const worker = new Worker({ host, address, log });
  const ended = new Promise<NodeJS.Signals | Error | void>((resolve) => {
    worker.once("fatal", resolve).once("done", resolve);
    onStopSignal((count, signal) => (count === 1 ? resolve(signal) : worker.hurry()));
  });
  if (registry) (await loadMetrics()).measure(worker, host, registry);
  const port =
    registry && hasPort
      ? await openMetricsPort(worker, registry, host.settings, log).catch(async (error: unknown) => {
          await worker.stop(0);
          throw error;
        })
      : undefined;
  await worker.start();
  const cause = await ended;
  await worker.stop(cause instanceof Error ? 0 : host.settings.FFLEET_SHUTDOWN_GRACE);
  port?.close().closeAllConnections();
  if (cause instanceof Error) throw cause;
  // Under `up`, Redis stops next. Whoever waits for the drain or for the last job must first see that it has ended.
  if (!cause) await sleep(1000);
  return cause ? exitCodeAfter(cause) : exitCodes.done;
}
