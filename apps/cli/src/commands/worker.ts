import { redisAddress } from "@ffleet/settings";
import type { Command } from "commander";
import { act, commandsFlag, hardwareFlag, repeatable, withRedisFlags } from "../invocation.ts";
import { serveJobs } from "../serve.ts";

export function withWorkerFlags(command: Command): Command {
  return withRedisFlags(
    command
      .addOption(
        repeatable(
          "--root <[name=]path>",
          "a folder, s3://bucket/prefix or https://host/path in which jobs may use files; repeatable (FFLEET_ROOTS)",
        ),
      )
      .option("--cores <n>", "use at most this many cores (FFLEET_CORES; default: all physical cores)")
      .addOption(commandsFlag())
      .addOption(hardwareFlag())
      .option(
        "--name <name>",
        "the worker's name (FFLEET_WORKER_NAME; default: the host name and a random suffix)",
      ),
  );
}

export function addWorkerCommand(program: Command): void {
  act(
    withWorkerFlags(program.command("worker").description("run a worker that takes jobs from a fleet")),
    async ({ settings, output }) => {
      const { createLog, inspectHost } = await import("@ffleet/worker");
      const host = await inspectHost(settings, redisAddress(settings));
      return serveJobs(
        host,
        redisAddress(settings),
        await createLog(settings.FFLEET_LOG_LEVEL, output.isJson),
      );
    },
  );
}
