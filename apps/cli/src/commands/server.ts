import { FleetError } from "@ffleet/job";
import { program } from "../program.ts";
import { exitCodeAfter } from "../serve.ts";
import { redisFlags, serverFlags } from "../setting-flags.ts";
import { onStopSignal } from "../signals.ts";

program
  .command("server")
  .description("serve the HTTP API, Bull Board, the fleet page and webhooks")
  .repeatable(
    "--root <[name=]path>",
    "a folder or s3://bucket/prefix for uploads and links, as the workers name it; repeatable (FFLEET_ROOTS)",
  )
  .with(serverFlags, redisFlags)
  .run(async ({ settings, output }) => {
    const token = settings.FFLEET_TOKEN;
    if (token === undefined) {
      throw new FleetError(
        "INVALID_SETTINGS",
        "the server needs a token: set FFLEET_TOKEN to a secret, such as `openssl rand -hex 24` prints",
      );
    }
    const stopped = new Promise<NodeJS.Signals>((resolve) => onStopSignal((_, signal) => resolve(signal)));
    const [{ createLog, createRegistry }, { startServer }] = await Promise.all([
      import("@ffleet/service"),
      import("@ffleet/server"),
    ]);
    const log = await createLog(settings.FFLEET_LOG_LEVEL, output.isJson);
    const server = await startServer({ settings, token, log, registry: await createRegistry() });
    const signal = await stopped;
    await server.close();
    return exitCodeAfter(signal);
  });
