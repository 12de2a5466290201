import { FleetError } from "@ffleet/job";
import type { Command } from "commander";
import { act, repeatable, withRedisFlags } from "../invocation.ts";
import { exitCodeAfter } from "../serve.ts";
import { onStopSignal } from "../signals.ts";

export function withServerFlags(command: Command): Command {
  return command
    .option("--host <address>", "the address to listen on (FFLEET_HOST; default: 127.0.0.1)")
    .option("--port <n>", "the port to listen on, or 0 for any free one (FFLEET_PORT; default: 4680)")
    .option(
      "--library <folder>",
      "also serve a video library; give the --out folder of its scan (FFLEET_LIBRARY)",
    );
}

export function addServerCommand(program: Command): void {
  const command = program
    .command("server")
    .description("serve the HTTP API, Bull Board, the fleet page and webhooks")
    .addOption(
      repeatable(
        "--root <[name=]path>",
        "a folder or s3://bucket/prefix for uploads and links, as the workers name it; repeatable (FFLEET_ROOTS)",
      ),
    );
  act(withRedisFlags(withServerFlags(command)), async ({ settings, output }) => {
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
}
