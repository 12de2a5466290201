// In the order in which `--help` lists them.
import "./commands/run.ts";
import "./commands/up.ts";
import "./commands/worker.ts";
import "./commands/server.ts";
import "./commands/add.ts";
import "./commands/shim.ts";
import "./commands/probe.ts";
import "./commands/files.ts";
import "./commands/jobs.ts";
import "./commands/fleet.ts";
import "./commands/tenants.ts";
import "./commands/tokens.ts";
import "./commands/accept-root.ts";
import "./commands/dlq.ts";
import "./commands/library.ts";
import "./commands/originals.ts";
import "./commands/presets.ts";
import "./commands/doctor.ts";
import "./commands/demo.ts";
import { FleetError, hasCode } from "@ffleet/job";
import { CommanderError } from "commander";
import { exitCodeFor, exitCodes } from "./exit.ts";
import { program } from "./program.ts";
import { watchAudience } from "./signals.ts";
import { tell } from "./terminal/output.ts";

watchAudience();

// Node leaves once nothing is pending, which is no success while the command still waits.
process.exitCode = exitCodes.jobFailed;

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError)
    process.exitCode = error.exitCode === 0 ? exitCodes.done : exitCodes.usage;
  else if (error instanceof FleetError) {
    tell(`ffleet: ${error.code}: ${error.message}`);
    if (hasCode(error, "REDIS_UNREACHABLE") && error.message.includes("redis.sock")) {
      tell("Start a fleet with `ffleet up`, or point FFLEET_REDIS_URL at one.");
    }
    process.exitCode = exitCodeFor(error);
  } else if (error instanceof Error && "syscall" in error) {
    tell(`ffleet: ${error.message}`);
    process.exitCode = exitCodes.usage;
  } else throw error;
});
