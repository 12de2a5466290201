import type { Tenant } from "@ffleet/job";
import { usageError } from "../exit.ts";
import { program } from "../program.ts";
import { usageText } from "../terminal/job-text.ts";
import { tell } from "../terminal/output.ts";
import { table } from "../terminal/text.ts";

function tenantTable(tenants: Tenant[]): string[] {
  const cells = tenants.map(({ name, weight, maxCores = "-", waiting, running, suspended, paused }) =>
    [name, weight, maxCores, waiting, running, suspended, paused.join(", ")].map(String),
  );
  return table([["TENANT", "WEIGHT", "MAX CORES", "WAITING", "RUNNING", "SUSPENDED", "PAUSED"], ...cells]);
}

function usageTable(tenants: Tenant[], days: number): string[] {
  const cells = tenants.flatMap(({ name, usage }) =>
    usage.slice(-days).map((total) => [name, total.day, usageText(total)]),
  );
  return cells.length > 0 ? ["", ...table([["TENANT", "DAY (UTC)", "USAGE"], ...cells])] : [];
}

function toNumber(flag: string, text: string | undefined): number | undefined {
  if (text !== undefined && !/^\d*\.?\d+$/.test(text))
    throw usageError(`${flag}: expected a number, got ${JSON.stringify(text)}`);
  return text === undefined ? undefined : Number(text);
}

const tenants = program.command("tenants").description("show tenants and their usage, or set their shares");

tenants
  .command("list", { isDefault: true })
  .description("show what waits and runs for each tenant, and its usage by day")
  .option("--tenant <name>", "only this tenant")
  .option("--days <n>", "how many days of usage to print; --json has them all", "7")
  .runOnFleet<{ tenant?: string; days: string }>(async ({ flags, fleet, output }) => {
    const days = toNumber("--days", flags.days) ?? 0;
    const found =
      flags.tenant === undefined ? await fleet.tenants() : [await fleet.tenant(flags.tenant).status()];
    output.printTable(found, [...tenantTable(found), ...(days > 0 ? usageTable(found, days) : [])]);
    if (found.length === 0) tell("No tenant has had a job yet.");
  });

tenants
  .command("set")
  .description("set a tenant's share of CPU time, or limit its cores")
  .argument("<tenant>", "the tenant's name")
  .option(
    "--weight <n>",
    "its relative share of CPU time: weight 2 gets twice as much as weight 1 (default: 1)",
  )
  .option("--max-cores <n>", 'the most cores that its jobs may use at once, or "none" (default: none)')
  .runOnFleet<{ weight?: string; maxCores?: string }>(async ({ args: [name = ""], flags, fleet, output }) => {
    const weight = toNumber("--weight", flags.weight);
    const maxCores = flags.maxCores === "none" ? null : toNumber("--max-cores", flags.maxCores);
    if (weight === undefined && maxCores === undefined) throw usageError("expected --weight or --max-cores");
    const tenant = await fleet.tenant(name).set({ weight, maxCores });
    output.printTable([tenant], tenantTable([tenant]));
  });
