import { redisAddress } from "@ffleet/settings";
import { program } from "../program.ts";
import { serveJobs } from "../serve.ts";
import { workerFlags } from "../setting-flags.ts";

program
  .command("worker")
  .description("run a worker that takes jobs from a fleet")
  .with(workerFlags)
  .run(async ({ settings, output }) => {
    const { createLog, inspectHost } = await import("@ffleet/worker");
    const host = await inspectHost(settings, redisAddress(settings));
    const log = await createLog(settings.FFLEET_LOG_LEVEL, output.isJson);
    return serveJobs(host, redisAddress(settings), log);
  });
