import { type FailureCode, failureCodes, type Job, type Priority, priorities } from "@ffleet/job";
import type { DeadLetterFilter } from "@ffleet/sdk";
import { usageError } from "../exit.ts";
import { type FleetCommand, type Invocation, program } from "../program.ts";
import { jobLine } from "../terminal/job-text.ts";
import { tell } from "../terminal/output.ts";
import { count, table } from "../terminal/text.ts";

interface Flags {
  all?: boolean;
  code?: FailureCode;
  since?: string;
  group?: string;
  tenant?: string;
  priority?: Priority;
}

const dlq = program
  .command("dlq")
  .description("inspect, replay or delete dead letters: failed jobs that will not be retried");

function filtering(name: string, description: string): FleetCommand {
  return dlq
    .command(name)
    .description(description)
    .argument("[ids...]", "only the dead letters with these job ids")
    .option("--all", "every dead letter")
    .choice("--code <code>", "only those with this error code", failureCodes)
    .option("--since <duration>", "only those that failed within this long, such as 2h")
    .option("--group <name>", "only those in this group")
    .option("--tenant <name>", "only those of this tenant");
}

function filterOf({ args, flags: { code, since, group, tenant } }: Invocation<Flags>): DeadLetterFilter {
  return { ids: args.length > 0 ? args : undefined, code, since, group, tenant };
}

function selectionOf(invocation: Invocation<Flags>) {
  const selection = { ...filterOf(invocation), all: invocation.flags.all };
  if (Object.values(selection).some((value) => value !== undefined)) return selection;
  throw usageError("expected ids, --all, or a filter (--code, --since, --group, --tenant)");
}

function report({ output }: Invocation, jobs: Job[], done: string): void {
  for (const job of jobs) output.print(job, jobLine(job));
  tell(`${count(jobs.length, "dead letter")} ${done}`);
}

filtering("summary", "count dead letters by error code").runOnFleet<Flags>(async (invocation) => {
  const rows = await invocation.fleet.deadLetters.summary(filterOf(invocation));
  const cells = rows.map(({ code, count, newest, message }) => [code, String(count), newest, message]);
  invocation.output.printTable(rows, table([["CODE", "COUNT", "NEWEST", "MESSAGE"], ...cells]));
  if (rows.length === 0) tell("No dead letters.");
});

filtering("list", "list dead letters; `ffleet status <id>` shows one in full").runOnFleet<Flags>(
  async (invocation) => {
    for await (const job of invocation.fleet.deadLetters.list(filterOf(invocation))) {
      invocation.output.print(job, jobLine(job));
      await invocation.output.drained();
    }
  },
);

filtering("replay", "queue dead letters again, with their attempts reset")
  .choice("--priority <priority>", "replay them at this priority (default: each job's own)", priorities)
  .runOnFleet<Flags>(async (invocation) => {
    const { fleet, flags } = invocation;
    const selection = { ...selectionOf(invocation), priority: flags.priority };
    report(invocation, await fleet.deadLetters.replay(selection), "replayed");
    // Those that fail again at once are counted here too, so the words hold for both.
    const { items } = await fleet.deadLetters.list(filterOf(invocation)).page({ limit: 1000 });
    if (items.some(({ key }) => key !== undefined))
      tell("Some were not replayed, because an unfinished job has the same key.");
  });

filtering("purge", "delete dead letters permanently").runOnFleet<Flags>(async (invocation) => {
  report(invocation, await invocation.fleet.deadLetters.purge(selectionOf(invocation)), "purged");
});
