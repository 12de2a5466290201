import { type Job, type Priority, priorities, states } from "@ffleet/job";
import type { Fleet, Group, JobFilter, JobHandle } from "@ffleet/sdk";
import { type Command, Option } from "commander";
import { follow } from "../batch/follow.ts";
import { usageError } from "../exit.ts";
import { act, type Invocation, withFleetFlags } from "../invocation.ts";
import { interruption } from "../signals.ts";
import { jobDetails, jobLine } from "../terminal/job-text.ts";
import { tell } from "../terminal/output.ts";

type Selection = Invocation<{ group?: string }>;

function selecting(program: Command, name: string, description: string): Command {
  const command = program.command(name).description(description).argument("[ids...]", "job ids");
  return withFleetFlags(command.option("--group <name>", "all the jobs in this group, instead of ids"));
}

/** Refuses an unknown id or an empty group before anything is done to the rest. */
async function selectedIds({ args, flags: { group }, fleet }: Selection): Promise<string[]> {
  if (args.length > 0 === (group !== undefined)) throw usageError("expected either job ids or --group");
  if (group === undefined)
    return (await Promise.all(args.map((id) => fleet.job(id).status()))).map(({ id }) => id);
  const ids = await idsOf(fleet, group);
  if (ids.length === 0) throw usageError(`there are no jobs in group ${JSON.stringify(group)}`);
  return ids;
}

async function idsOf(fleet: Fleet, group: string): Promise<string[]> {
  const ids: string[] = [];
  for await (const { id } of fleet.jobs({ group })) ids.push(id);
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

export function addJobCommands(program: Command): void {
  const status = program
    .command("status")
    .description("show one job in full")
    .argument("<id>", "the job's id");
  act(withFleetFlags(status), async ({ args: [id = ""], fleet, output }) => {
    const job = await fleet.job(id).status();
    output.print(job, jobDetails(job));
  });

  const jobs = program
    .command("jobs")
    .description("list jobs, oldest first")
    .addOption(new Option("--state <state>", "only jobs in this state").choices(states))
    .addOption(new Option("--priority <priority>", "only jobs of this priority").choices(priorities))
    .option("--group <name>", "only jobs in this group")
    .option("--tenant <name>", "only this tenant's jobs")
    .option("--search <text>", "only jobs with this id, or with this text in a file name, ignoring case");
  act<JobFilter>(withFleetFlags(jobs), async ({ flags, fleet, output }) => {
    const { state, priority, group, tenant, search } = flags;
    for await (const job of fleet.jobs({ state, priority, group, tenant, search })) {
      output.print(job, jobLine(job));
      await output.drained();
    }
  });

  act<{ group?: string }>(
    selecting(program, "wait", "show jobs' progress, and exit when they have ended"),
    async (selection) => {
      const ids = await selectedIds(selection);
      return follow(selection.fleet, ids, { output: selection.output, signal: interruption() });
    },
  );

  act<{ group?: string }>(selecting(program, "cancel", "cancel waiting or running jobs"), (selection) =>
    change(selection, (target) => target.cancel()),
  );

  const remove = selecting(program, "delete", "delete jobs' records, and cancel those that have not ended");
  remove.option("--outputs", "also delete the outputs that they made, unless those have changed since");
  act<{ group?: string; outputs?: boolean }>(remove, async (selection) => {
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

  const promote = selecting(program, "promote", "raise or lower jobs' priority");
  promote.addOption(
    new Option("--to <priority>", "the new priority").choices(priorities).makeOptionMandatory(),
  );
  act<{ group?: string; to: Priority }>(promote, (selection) =>
    change(selection, (target) => target.promote(selection.flags.to)),
  );
}
