import { priorities } from "@ffleet/job";
import type { PauseScope } from "@ffleet/sdk";
import { type Command, Option } from "commander";
import { act, withFleetFlags } from "../invocation.ts";
import { tell } from "../terminal/output.ts";
import { differencesAmong, hardwareOf, troublesOf, workerTable } from "../terminal/worker-text.ts";

function scoped(program: Command, name: string, description: string): Command {
  const command = program
    .command(name)
    .description(description)
    .addOption(
      new Option("--priority <priority>", "only jobs of this priority (default: all)").choices(priorities),
    )
    .option("--worker <name>", "only this worker (default: all)")
    .option("--tenant <name>", "only this tenant's jobs (default: all)");
  return withFleetFlags(command);
}

function describe({ priority, worker, tenant }: PauseScope): string {
  return `${priority ?? "all"} jobs${tenant === undefined ? "" : ` of ${tenant}`} on ${worker ?? "every worker"}`;
}

export function addFleetCommands(program: Command): void {
  act(
    withFleetFlags(
      program.command("workers").description("list the live workers, what they can do, and how they differ"),
    ),
    async ({ fleet, output }) => {
      const [workers, paused] = await Promise.all([fleet.workers(), fleet.paused()]);
      const notes = [...troublesOf(workers), ...hardwareOf(workers), ...differencesAmong(workers)];
      output.printTable(workers, [...workerTable(workers), ...(notes.length > 0 ? ["", ...notes] : [])]);
      if (workers.length === 0) tell("No worker is running.");
      if (paused.length > 0) tell(`Paused: ${paused.join(", ")}.`);
    },
  );

  const drain = program
    .command("drain")
    .description("have a worker finish its jobs, take no more, and exit")
    .argument("<worker>", "its name, as `ffleet workers` shows it")
    .option("--wait", "wait until the worker has exited");
  act<{ wait?: boolean }>(
    withFleetFlags(drain),
    async ({ args: [worker = ""], flags: { wait = false }, fleet, output }) => {
      await fleet.drain(worker, { wait });
      output.print({ worker, drained: wait }, wait ? `${worker} has drained` : `${worker} is draining`);
    },
  );

  const pause = scoped(program, "pause", "stop workers from starting new jobs").option(
    "--now",
    "also suspend the jobs that are running",
  );
  act<PauseScope & { now?: boolean }>(
    pause,
    async ({ flags: { priority, worker, tenant, now = false }, fleet, output }) => {
      await fleet.pause({ priority, worker, tenant, now });
      output.print(
        { paused: true, priority, worker, tenant, now },
        `paused ${describe({ priority, worker, tenant })}`,
      );
    },
  );

  act<PauseScope>(
    scoped(program, "resume", "undo a pause"),
    async ({ flags: { priority, worker, tenant }, fleet, output }) => {
      const before = await fleet.workers();
      await fleet.resume({ priority, worker, tenant });
      const after = worker === undefined ? await fleet.workers() : [];
      for (const { name, paused } of after) {
        if (before.some((was) => was.name === name && was.paused.length > paused.length))
          tell(`This also undid a pause of ${name} that had been set separately.`);
      }
      output.print(
        { paused: false, priority, worker, tenant },
        `resumed ${describe({ priority, worker, tenant })}`,
      );
    },
  );
}
