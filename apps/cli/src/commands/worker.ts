import { redisAddress } from "@ffleet/settings";
import type { Command } from "commander";
import { act, repeatable, withFleetFlags } from "../invocation.ts";
import { serveJobs } from "../serve.ts";

export function withWorkerFlags(command: Command): Command {
  return withFleetFlags(
    command
      .addOption(
        repeatable(
          "--root <[name=]path>",
          "a folder, s3://bucket/prefix or https://host/path for jobs to use; repeatable (FFLEET_ROOTS)",
        ),
      )
      .option("--cores <n>", "fill at most this many cores (FFLEET_CORES)")
      .option("--name <name>", "the worker's name (FFLEET_WORKER_NAME)"),
  );
}

export function addWorkerCommand(program: Command): void {
  act(
    withWorkerFlags(program.command("worker").description("join a fleet")),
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
