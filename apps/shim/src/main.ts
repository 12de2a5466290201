// The process behind the script that `ffleet shim` writes. Its arguments are that script's process id, and ffmpeg's.
import { appendFile } from "node:fs/promises";
import { messageOf } from "@ffleet/job";
import { readSettings, type Settings } from "@ffleet/settings";
import { write } from "./caller.ts";
import { disk } from "./disk.ts";
import { assertRedisListens } from "./reach.ts";
import { runLocally } from "./script.ts";
import { NotAJob, NoWork } from "./translate/not-a-job.ts";
import { translate } from "./translate/translate.ts";

const [scriptPid, ...args] = process.argv.slice(2);

const complain = (text: string) => write(2, `ffleet: ${text}\n`);

/** A caller that has turned ffmpeg's log down may take any line on stderr for an error. */
async function inform(text: string): Promise<void> {
  const level = args.findLast((_, index) => /^-(v|loglevel)$/.test(args[index - 1] ?? "")) ?? "info";
  if (/info|verbose|debug|trace/.test(level) || Number(level) >= 32) await complain(text);
}

async function record({ FFLEET_SHIM_LOG: file }: Settings, fields: object): Promise<void> {
  if (file === undefined) return;
  const line = JSON.stringify({ time: new Date(), ...fields, args });
  // A command's URLs may hold passwords.
  await appendFile(file, `${line}\n`, { mode: 0o600 }).catch((error: unknown) =>
    complain(`FFLEET_SHIM_LOG: ${messageOf(error)}`),
  );
}

async function runOnFleet(settings: Settings): Promise<number> {
  const command = translate(args, disk);
  if (process.env.FFREPORT) throw new NotAJob("FFREPORT asks for a log file");
  await assertRedisListens(settings);
  const { runJob } = await import("./job.ts");
  const announce = (id: string) => inform(`this command runs on the fleet, as job ${id}`);
  const { problem, ...ending } = await runJob(command, settings, Number(scriptPid), announce);
  if (problem) await complain(problem);
  await record(settings, { ran: "fleet", ...ending });
  return ending.exitCode;
}

async function run(): Promise<number> {
  const settings = readSettings();
  try {
    return await runOnFleet(settings);
  } catch (error) {
    const [reason, isWork] = [messageOf(error), !(error instanceof NoWork)];
    const isRefused = isWork && settings.FFLEET_SHIM === "strict";
    await record(settings, { ran: isRefused ? "nowhere" : "local", reason });
    if (isRefused)
      throw new Error(`this command cannot run on the fleet, and FFLEET_SHIM is strict: ${reason}`);
    if (isWork) await inform(`this command runs on this machine: ${reason}`);
    return runLocally;
  }
}

// Leaving at once is quicker than closing the connections, and lets go of stdin.
void run()
  .catch((error: unknown) => complain(messageOf(error)).then(() => 1))
  .then((code) => process.exit(code));
