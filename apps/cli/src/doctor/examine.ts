import { existsSync } from "node:fs";
import { join } from "node:path";
import { FleetError, type WorkerInfo } from "@ffleet/job";
import { listWorkers, queueDepths, Store } from "@ffleet/queue";
import { readOperatorPresets, redisAddress, type Settings } from "@ffleet/settings";
import { checkCores } from "./cores.ts";
import { checkFfmpeg } from "./ffmpeg.ts";
import type { Finding } from "./finding.ts";
import { checkPrivateRedis, checkRedis, redisFault } from "./redis.ts";
import { checkOwnRoots, checkWorkersRoots } from "./storage.ts";
import { checkWorkers } from "./workers.ts";

interface Examination {
  findings: Finding[];
  workers: WorkerInfo[];
  isUnreachable?: boolean;
}

async function examineFleet(settings: Settings): Promise<Examination> {
  if (settings.FFLEET_REDIS_URL === undefined && !existsSync(join(settings.FFLEET_DATA, "redis.sock"))) {
    return { findings: [await checkPrivateRedis()], workers: [] };
  }
  const store = new Store({ address: redisAddress(settings), prefix: settings.FFLEET_PREFIX });
  const findings: Finding[] = [];
  try {
    findings.push(...(await checkRedis(store)));
    if (findings.some(({ status }) => status === "error")) return { findings, workers: [] };
    const workers = await listWorkers(store);
    findings.push(...checkWorkers(workers, await queueDepths(store)));
    const names = workers.map(({ name }) => name);
    if (names.length > 0) findings.push(...(await checkWorkersRoots(store, names, settings.FFLEET_MIN_FREE)));
    return { findings, workers };
  } catch (cause) {
    if (!(cause instanceof FleetError)) throw cause;
    findings.push(redisFault(cause));
    return { findings, workers: [], isUnreachable: cause.code === "REDIS_UNREACHABLE" };
  } finally {
    await store.close();
  }
}

/** This machine first, then its fleet. */
export async function examine(settings: Settings): Promise<Examination> {
  const [ffmpeg, roots, fleet] = await Promise.all([
    checkFfmpeg(settings, readOperatorPresets(settings)),
    checkOwnRoots(settings),
    examineFleet(settings),
  ]);
  return {
    ...fleet,
    findings: [...ffmpeg, await checkCores(settings, fleet.workers), ...roots, ...fleet.findings],
  };
}
