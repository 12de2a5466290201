import { noNeeds } from "@ffleet/routing";
import { addPrioritizedJob } from "bullmq/dist/cjs/scripts/addPrioritizedJob-9.js";
import { changePriority } from "bullmq/dist/cjs/scripts/changePriority-7.js";
import { extendLock } from "bullmq/dist/cjs/scripts/extendLock-2.js";
import { moveJobFromActiveToWait } from "bullmq/dist/cjs/scripts/moveJobFromActiveToWait-9.js";
import { moveToActive } from "bullmq/dist/cjs/scripts/moveToActive-11.js";
import { moveToDelayed } from "bullmq/dist/cjs/scripts/moveToDelayed-11.js";
import { moveToFinished } from "bullmq/dist/cjs/scripts/moveToFinished-14.js";
import { moveToWaitingChildren } from "bullmq/dist/cjs/scripts/moveToWaitingChildren-7.js";
import { removeJob } from "bullmq/dist/cjs/scripts/removeJob-2.js";
import { reprocessJob } from "bullmq/dist/cjs/scripts/reprocessJob-9.js";
import { format, formatKey, migrationKey } from "../redis/suitability.ts";
import { readLua } from "./files.ts";
import { kept } from "./kept.ts";

const bullmqScripts = [
  addPrioritizedJob,
  changePriority,
  extendLock,
  moveJobFromActiveToWait,
  moveToActive,
  moveToDelayed,
  moveToFinished,
  moveToWaitingChildren,
  removeJob,
  reprocessJob,
];

const constants = (values: object) =>
  Object.entries(values).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);

/** The includes that are no files: BullMQ's scripts as functions, and values that TypeScript owns. */
const tables: Record<string, string[] | undefined> = {
  bullmq: bullmqScripts.map(({ name, content }) => `${name} = function(KEYS, ARGV)\n${content}\nend`),
  shared: constants({ format, formatKey, migrationKey, noNeeds: JSON.stringify(noNeeds) }),
  kept: constants(kept),
};

function readInclude(name: string): string {
  const fields = tables[name];
  return fields ? `return {\n${fields.join(",\n")}\n}` : readLua(`includes/${name}.lua`);
}

/** A command as one script. Redis has no `require`, so each include becomes a local, after those that it requires. */
export function link(command: string): string {
  const parts = [readLua("prelude.lua")];
  const linked = new Set<string>();
  function add(local: string, source: string): void {
    const body = source.replace(
      /^local (\w+) = require\('(\w+)'\)$/gm,
      (_, name: string, include: string) => {
        if (!linked.has(include)) add(name, readInclude(include));
        linked.add(include);
        return "";
      },
    );
    // A function around each would cost Redis 2% more for a job.
    parts.push(`local ${local}\ndo\n${body.replace(/^return /m, `${local} = `)}\nend`);
  }
  add("command", readLua(`commands/${command}.lua`));
  parts.push(
    "local output = command(cjson.decode(ARGV[1]))",
    "if output ~= nil then return cjson.encode(output) end",
  );
  return parts.join("\n");
}
