import { FleetError, hasCode } from "@ffleet/job";
import { Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addAcceptRootCommand } from "./commands/accept-root.ts";
import { addAddCommand } from "./commands/add.ts";
import { addDemoCommand } from "./commands/demo.ts";
import { addDlqCommands } from "./commands/dlq.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addFileCommands } from "./commands/files.ts";
import { addFleetCommands } from "./commands/fleet.ts";
import { addJobCommands } from "./commands/jobs.ts";
import { addLibraryCommands } from "./commands/library.ts";
import { addOriginalsCommands } from "./commands/originals.ts";
import { addPresetsCommand } from "./commands/presets.ts";
import { addProbeCommand } from "./commands/probe.ts";
import { addRunCommand } from "./commands/run.ts";
import { addServerCommand } from "./commands/server.ts";
import { addShimCommand } from "./commands/shim.ts";
import { addTenantCommands } from "./commands/tenants.ts";
import { addTokenCommands } from "./commands/tokens.ts";
import { addUpCommand } from "./commands/up.ts";
import { addWorkerCommand } from "./commands/worker.ts";
import { exitCodeFor, exitCodes } from "./exit.ts";
import { watchAudience } from "./signals.ts";
import { tell } from "./terminal/output.ts";

const program = new Command("ffleet")
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride();
for (const addTo of [
  addRunCommand,
  addUpCommand,
  addWorkerCommand,
  addServerCommand,
  addAddCommand,
  addShimCommand,
  addProbeCommand,
  addFileCommands,
  addJobCommands,
  addFleetCommands,
  addTenantCommands,
  addTokenCommands,
  addAcceptRootCommand,
  addDlqCommands,
  addLibraryCommands,
  addOriginalsCommands,
  addPresetsCommand,
  addDoctorCommand,
  addDemoCommand,
]) {
  addTo(program);
}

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
