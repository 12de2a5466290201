import { type Priority, priorities, type Token } from "@ffleet/job";
import { Option } from "commander";
import { toLocation } from "../batch/locations.ts";
import { usageError } from "../exit.ts";
import { program } from "../program.ts";
import { tell } from "../terminal/output.ts";
import { table } from "../terminal/text.ts";

interface CreateFlags {
  tenant?: string;
  folder?: string[];
  maxPriority?: Priority;
  webhook?: string;
  commands?: boolean;
  viewer?: boolean;
  label?: string;
}

function rightsOf(token: Token): string {
  if (token.viewer) return "browse and play the library";
  // The rest of a webhook's URL is often a secret.
  const webhook = token.webhook && `webhook to ${new URL(token.webhook).origin}`;
  const rights = [
    token.folders.join(", "),
    `up to ${token.maxPriority}`,
    token.commands && "commands",
    webhook,
  ];
  return rights.filter(Boolean).join("; ");
}

function tokenTable(tokens: Token[]): string[] {
  const cells = tokens.map((token) => [
    token.id,
    token.createdAt.slice(0, 10),
    token.tenant ?? "-",
    token.label ?? "-",
    rightsOf(token),
  ]);
  return table([["ID", "CREATED", "TENANT", "LABEL", "RIGHTS"], ...cells]);
}

const tokens = program.command("tokens").description("give customers and viewers tokens of their own");

tokens
  .command("create")
  .description("create a token and print it, this once")
  .option("--tenant <name>", "the tenant whose jobs it can add, see and steer")
  .option("--folder <locations...>", "the folders inside which its jobs can read and write")
  .choice("--max-priority <priority>", "its highest priority (default: normal)", priorities)
  .option("--webhook <url>", "the URL to tell when one of its jobs ends")
  .option("--commands", "let it use the ffmpeg preset")
  .addOption(
    new Option("--viewer", "a token that can only browse and play the library").conflicts([
      "tenant",
      "folder",
      "maxPriority",
      "webhook",
      "commands",
    ]),
  )
  .option("--label <text>", "a note of your own, which the list shows")
  .runOnFleet<CreateFlags>(async ({ flags, fleet, output }) => {
    const { viewer, tenant, folder, maxPriority, webhook, commands, label } = flags;
    const folders = folder?.map(toLocation);
    const rights = viewer
      ? { viewer }
      : tenant && folders && { tenant, folders, maxPriority, webhook, commands };
    if (!rights) throw usageError("expected --tenant and --folder, or --viewer");
    const created = await fleet.tokens.create({ ...rights, label });
    output.print(created, JSON.stringify(created));
    if (!output.isJson) tell("Keep it now, as it cannot be shown again.");
  });

tokens
  .command("list", { isDefault: true })
  .description("list the tokens, without their secrets")
  .runOnFleet(async ({ fleet, output }) => {
    const found = await fleet.tokens.list();
    output.printTable(found, tokenTable(found));
    if (found.length === 0) tell("There are no tokens besides the operator's.");
  });

tokens
  .command("revoke")
  .description("stop a token from working; the jobs that it added go on")
  .argument("<id>", "the token's id")
  .runOnFleet(async ({ args: [id = ""], fleet, output }) => {
    output.print(await fleet.tokens.revoke(id), `Revoked the token ${id}.`);
  });
