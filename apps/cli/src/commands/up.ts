import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetError, ignoring, type Root } from "@ffleet/job";
import { PrivateRedis } from "@ffleet/queue/private-redis";
import { Fleet } from "@ffleet/sdk";
import { keepSecret, keptSecret, parseRedisUrl, redisAddress, type Settings } from "@ffleet/settings";
import type { Log } from "@ffleet/worker";
import { program } from "../program.ts";
import { serveJobs } from "../serve.ts";
import { serverFlags, workerFlags } from "../setting-flags.ts";
import { tell } from "../terminal/output.ts";
import { welcome } from "../terminal/welcome.ts";

/** Queued jobs need the roots under which they were added, wherever `up` is next started. */
async function rootsToUse({ FFLEET_ROOTS: roots, FFLEET_DATA: data }: Settings): Promise<Root[]> {
  if (roots.length > 0) return roots;
  const json = await readFile(join(data, "roots.json"), "utf8").catch(ignoring("ENOENT"));
  return json === undefined ? [{ path: process.cwd() }] : JSON.parse(json);
}

async function rememberRoots(data: string, roots: Root[]): Promise<void> {
  await mkdir(data, { recursive: true, mode: 0o700 });
  await writeFile(join(data, "roots.json.new"), JSON.stringify(roots), { flush: true });
  await rename(join(data, "roots.json.new"), join(data, "roots.json"));
}

/** Undefined when the settings name another Redis, which is then where this machine's other commands look too. */
async function startOwnRedis(settings: Settings, log: Log): Promise<PrivateRedis | undefined> {
  const { FFLEET_DATA: data, FFLEET_SHARE: share } = settings;
  const url = parseRedisUrl(redisAddress(settings));
  if (url.kind !== "socket" || url.path !== join(data, "redis.sock")) {
    if (share)
      throw new FleetError(
        "INVALID_SETTINGS",
        "--share is for the private Redis that `ffleet up` starts: unset FFLEET_REDIS_URL, or leave out --share",
      );
    return undefined;
  }
  const redis = await PrivateRedis.start({
    folder: data,
    isDurable: true,
    share,
    password: (share ? keepSecret : keptSecret)(data, "redis-password"),
    onCrash: function restart(cause) {
      log.error({ cause }, "the private Redis ended and is being restarted");
      redis.restart().catch((error: Error) => setTimeout(restart, 2000, error.message).unref());
    },
  });
  return redis;
}

/** Other workers depend on the server and Redis. With FFLEET_EXIT_WHEN_IDLE, those end after the last of them. */
async function outlastWorker(settings: Settings, log: Log, stopped: AbortSignal): Promise<void> {
  log.info("the server goes on without this worker; `ffleet worker` starts another");
  const fleet = new Fleet({ redis: redisAddress(settings), prefix: settings.FFLEET_PREFIX });
  const isNeeded = async () =>
    settings.FFLEET_EXIT_WHEN_IDLE === undefined ||
    (await fleet.workers().then(
      (workers) => workers.length > 0,
      () => true,
    ));
  const pause = () => sleep(1000, undefined, { signal: stopped }).catch(() => {});
  while (!stopped.aborted && (await isNeeded())) await pause();
  // Whoever waits for a drain or for the last job must first see that it has ended.
  await pause();
  await fleet.close();
}

program
  .command("up")
  .description(
    "run a fleet on this machine: a worker, the server, and a private Redis that keeps jobs across restarts",
  )
  .option(
    "--share <address[:port]>",
    "listen on this address, so that workers on other machines can join (FFLEET_SHARE)",
  )
  .with(serverFlags, workerFlags)
  .run(async ({ settings: given, output }) => {
    const [{ inspectHost }, { createLog, createRegistry }, { startServer }] = await Promise.all([
      import("@ffleet/worker"),
      import("@ffleet/service"),
      import("@ffleet/server"),
    ]);
    const token = given.FFLEET_TOKEN ?? keepSecret(given.FFLEET_DATA, "token");
    const settings = { ...given, FFLEET_ROOTS: await rootsToUse(given), FFLEET_TOKEN: token };
    const log = await createLog(settings.FFLEET_LOG_LEVEL, output.isJson);
    const registry = await createRegistry();
    const redis = await startOwnRedis(settings, log);
    const urlFile = join(settings.FFLEET_DATA, "url");
    try {
      const host = await inspectHost(settings, redisAddress(settings));
      const server = await startServer({ settings, token, log, registry });
      try {
        await rememberRoots(settings.FFLEET_DATA, settings.FFLEET_ROOTS);
        if (redis) await writeFile(urlFile, server.url);
        // A Redis that is away must not keep the fleet from starting.
        const viewer = settings.FFLEET_LIBRARY && (await server.householdToken().catch(() => undefined));
        const operator = given.FFLEET_TOKEN === undefined ? token : undefined;
        tell(...welcome(settings, server.url, { operator, viewer }));
        return await serveJobs(host, redisAddress(settings), log, {
          registry,
          outlast: (stopped) => outlastWorker(settings, log, stopped),
        });
      } finally {
        if (redis) await rm(urlFile, { force: true });
        await server.close();
      }
    } finally {
      await redis?.stop();
    }
  });
