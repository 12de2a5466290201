import { FleetError, Unsupported } from "@ffleet/job";
import type { CommandPlan } from "./plan.ts";

/** How ffmpeg and its libraries say that a file or a server is not there for them. */
export function namesMissingFile(line: string): boolean {
  return /No such file or directory|Read-only file system|(Impossible|Unable|Failed) to open|Could not open file|Could find no file|can.?t open|fopen failed|Connection refused|Network is unreachable|Failed to resolve/i.test(
    line,
  );
}

/** Failures of the host, which another attempt may not meet. 137 is the sandbox's word for SIGKILL. */
function isOfHost({ exitCode, stderr = "" }: FleetError): boolean {
  const fault =
    /^bwrap: |(No space left on device|Input\/output error|Stale file handle|Cannot allocate memory)$/m;
  return exitCode === undefined || exitCode === 137 || fault.test(stderr);
}

/** ffmpeg's first complaint is the cause, and its last only says that it gives up. */
function causeIn(lines: string[]): string {
  const complaints = lines.filter(
    (line) =>
      /^\S/.test(line) &&
      /error|invalid|unknown|unrecognized|unable|not |no such|no stream|missing/i.test(line),
  );
  return (complaints[0] ?? lines.at(-1) ?? "").replace(/ @ 0x\w+/g, "").slice(0, 300);
}

/**
 * What a command's failure means for its job. A job's own command would fail in the same way again, so it fails at
 * once. `missing` is a line of its log that `namesMissingFile`.
 */
export function explainFailure({ command }: CommandPlan, error: FleetError, missing?: string): FleetError {
  const { stderr = "" } = error;
  // No plan can foresee what a command needs, so ffmpeg's refusal has to tell.
  const [, kind, name] = /(?:No such|Unknown) (filter|encoder|decoder):? '([\w-]+)'/.exec(stderr) ?? [];
  if (kind) {
    const code = command.operator ? undefined : "INVALID_COMMAND";
    return new Unsupported(`this host's ffmpeg lacks the ${name} ${kind}`, [`${kind} ${name}`], error, code);
  }
  if (command.operator) {
    return /does not contain any stream|matches no streams/.test(stderr)
      ? new FleetError("NO_USABLE_STREAM", "the input lacks a stream that the preset needs", error)
      : error;
  }
  if (isOfHost(error)) return error;
  if (missing) {
    const advice = "Declare each file that it reads in options.files, and have it write only to {output}";
    const message = `the command opens something that it has not declared (${causeIn([missing])}). ${advice}`;
    return new FleetError("UNDECLARED_FILE", message, error);
  }
  const cause = causeIn(stderr.trim().split("\n"));
  const message = `ffmpeg ended with exit code ${error.exitCode}${cause && `: ${cause}`}`;
  return new FleetError("INVALID_COMMAND", message, error);
}
