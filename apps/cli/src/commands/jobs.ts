import { type Job, type Priority, priorities, states } from "@ffleet/job";
import type { Group, JobFilter, JobHandle } from "@ffleet/sdk";
import { follow } from "../batch/follow.ts";
import { usageError } from "../exit.ts";
import { type FleetCommand, type Invocation, program } from "../program.ts";
import { interruption } from "../signals.ts";
import { jobDetails, jobLine } from "../terminal/job-text.ts";
import { tell } from "../terminal/output.ts";

type Selection = Invocation<{ group?: string }>;

function selecting(name: string, description: string): FleetCommand {
  return program
    .command(name)
    .description(description)
    .argument("[ids...]", "job ids")
    .option("--group <name>", "all the jobs in this group, instead of ids");
}

/** Refuses an unknown id or an empty group before anything is done to the rest. */
async function selectedIds({ args, flags: { group }, fleet }: Selection): Promise<string[]> {
  if (args.length > 0 === (group !== undefined)) throw usageError("expected either job ids or --group");
  if (group === undefined)
    return (await Promise.all(args.map((id) => fleet.job(id).status()))).map(({ id }) => id);
  const ids: string[] = [];
  for await (const { id } of fleet.jobs({ group })) ids.push(id);
  if (ids.length === 0) throw usageError(`there are no jobs in group ${JSON.stringify(group)}`);
  return ids;
}

async function change(
  selection: Selection,
  apply: (target: Group | JobHandle) => Promise<Job | Job[]>,
): Promise<void> {
  const { flags, fleet, output } = selection;
  const ids = await selectedIds(selection);
  const targets = flags.group === undefined ? ids.map((id) => fleet.job(id)) : [fleet.group(flags.group)];
  const jobs = (await Promise.all(targets.map(apply))).flat();
  for (const job of jobs) output.print(job, jobLine(job));
  if (jobs.length === 0) tell("Every job of that group has ended.");
}

program
  .command("status")
  .description("show one job in full")
  .argument("<id>", "the job's id")
  .runOnFleet(async ({ args: [id = ""], fleet, output }) => {
    const job = await fleet.job(id).status();
    output.print(job, jobDetails(job));
  });

program
  .command("jobs")
  .description("list jobs, oldest first")
  .choice("--state <state>", "only jobs in this state", states)
  .choice("--priority <priority>", "only jobs of this priority", priorities)
  .option("--group <name>", "only jobs in this group")
  .option("--tenant <name>", "only this tenant's jobs")
  .option("--search <text>", "only jobs with this id, or with this text in a file name, ignoring case")
  .runOnFleet<JobFilter>(async ({ flags, fleet, output }) => {
    const { state, priority, group, tenant, search } = flags;
    for await (const job of fleet.jobs({ state, priority, group, tenant, search })) {
      output.print(job, jobLine(job));
      await output.drained();
    }
  });

selecting("wait", "show jobs' progress, and exit when they have ended").runOnFleet<{ group?: string }>(
  async (selection) => {
    const ids = await selectedIds(selection);
    return follow(selection.fleet, ids, { output: selection.output, signal: interruption() });
  },
);

selecting("cancel", "cancel waiting or running jobs").runOnFleet<{ group?: string }>((selection) =>
  change(selection, (target) => target.cancel()),
);

selecting("delete", "delete jobs' records, and cancel those that have not ended")
  .option("--outputs", "also delete the outputs that they made, unless those have changed since")
  .runOnFleet<{ group?: string; outputs?: boolean }>(async (selection) => {
    const { fleet, flags, output } = selection;
    const ids = [...new Set(await selectedIds(selection))];
    // Or the workers would start each next job while the one before it is deleted.
    if (flags.group !== undefined) await fleet.group(flags.group).cancel();
    for (const id of ids) {
      const job = await fleet.job(id).delete({ outputs: flags.outputs });
      output.print(job, [
        `Deleted job ${id}`,
        ...job.deletedOutputs.map((location) => `Deleted ${location}`),
      ]);
      if (flags.outputs && job.result && !job.replace && job.deletedOutputs.length === 0)
        tell(
          `No file of job ${id} was deleted: what it made is gone already, or has been changed or replaced.`,
        );
    }
  });

selecting("promote", "raise or lower jobs' priority")
  .choice("--to <priority>", "the new priority", priorities, { isRequired: true })
  .runOnFleet<{ group?: string; to: Priority }>((selection) =>
    change(selection, (target) => target.promote(selection.flags.to)),
  );
