import { priorities } from "@ffleet/job";
import type { PauseScope } from "@ffleet/sdk";
import { type FleetCommand, program } from "../program.ts";
import { tell } from "../terminal/output.ts";
import { differencesAmong, hardwareOf, troublesOf, workerTable } from "../terminal/worker-text.ts";

function scoped(name: string, description: string): FleetCommand {
  return program
    .command(name)
    .description(description)
    .choice("--priority <priority>", "only jobs of this priority (default: all)", priorities)
    .option("--worker <name>", "only this worker (default: all)")
    .option("--tenant <name>", "only this tenant's jobs (default: all)");
}

function describe({ priority, worker, tenant }: PauseScope): string {
  return `${priority ?? "all"} jobs${tenant === undefined ? "" : ` of ${tenant}`} on ${worker ?? "every worker"}`;
}

program
  .command("workers")
  .description("list the live workers, what they can do, and how they differ")
  .runOnFleet(async ({ fleet, output }) => {
    const [workers, paused] = await Promise.all([fleet.workers(), fleet.paused()]);
    const notes = [...troublesOf(workers), ...hardwareOf(workers), ...differencesAmong(workers)];
    output.printTable(workers, [...workerTable(workers), ...(notes.length > 0 ? ["", ...notes] : [])]);
    if (workers.length === 0) tell("No worker is running.");
    if (paused.length > 0) tell(`Paused: ${paused.join(", ")}.`);
  });

program
  .command("drain")
  .description("have a worker finish its jobs, take no more, and exit")
  .argument("<worker>", "its name, as `ffleet workers` shows it")
  .option("--wait", "wait until the worker has exited")
  .runOnFleet<{ wait?: boolean }>(async ({ args: [worker = ""], flags: { wait = false }, fleet, output }) => {
    await fleet.drain(worker, { wait });
    output.print({ worker, drained: wait }, wait ? `${worker} has drained` : `${worker} is draining`);
  });

scoped("pause", "stop workers from starting new jobs")
  .option("--now", "also suspend the jobs that are running")
  .runOnFleet<PauseScope & { now?: boolean }>(
    async ({ flags: { priority, worker, tenant, now = false }, fleet, output }) => {
      const scope = { priority, worker, tenant, now };
      await fleet.pause(scope);
      output.print({ paused: true, ...scope }, `paused ${describe(scope)}`);
    },
  );

scoped("resume", "undo a pause").runOnFleet<PauseScope>(
  async ({ flags: { priority, worker, tenant }, fleet, output }) => {
    const before = await fleet.workers();
    const scope = { priority, worker, tenant };
    await fleet.resume(scope);
    const after = worker === undefined ? await fleet.workers() : [];
    for (const { name, paused } of after) {
      if (before.some((was) => was.name === name && was.paused.length > paused.length))
        tell(`This also undid a pause of ${name} that had been set separately.`);
    }
    output.print({ paused: false, ...scope }, `resumed ${describe(scope)}`);
  },
);
