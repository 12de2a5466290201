/** Failures that another attempt, perhaps on another host, may not meet. */
const retriedCodes = [
  "INPUT_NOT_FOUND",
  "INPUT_CHANGED",
  "UNSUPPORTED",
  "STORAGE_FAILED",
  "TIMEOUT",
  "NO_PROGRESS",
  "FFMPEG_FAILED",
  "VERIFY_FAILED",
  "WORKER_LOST",
] as const;

/** Bad input: the job is a dead letter at once. */
const finalCodes = [
  "OUTSIDE_ROOTS",
  "INPUT_UNREADABLE",
  "INPUT_TRUNCATED",
  "INPUT_OVER_LIMIT",
  "NO_USABLE_STREAM",
  "OUTPUT_EXISTS",
  "INVALID_COMMAND",
  "UNDECLARED_FILE",
] as const;

/** The codes that a dead letter can carry. */
export const failureCodes = [...finalCodes, ...retriedCodes] as const;

export type FailureCode = (typeof failureCodes)[number];

export type ErrorCode =
  | FailureCode
  | "CANCELLED"
  | "SUPERSEDED"
  | "INVALID_JOB"
  | "INVALID_SETTINGS"
  | "KEY_CONFLICT"
  | "JOB_NOT_FOUND"
  | "TOKEN_NOT_FOUND"
  | "WORKER_UNAVAILABLE"
  | "REDIS_UNREACHABLE"
  | "SERVER_UNREACHABLE"
  // Only a server gives these.
  | "UNAUTHORIZED"
  | "FORBIDDEN"
  | "CROSS_SITE"
  | "NOT_FOUND"
  | "TOO_LARGE"
  | "WRONG_OFFSET"
  | "INTERNAL";

export function isRetried(code: ErrorCode): boolean {
  return retriedCodes.some((retried) => retried === code);
}

/** An error as it is stored and shown. */
export interface JobError {
  code: ErrorCode;
  message: string;
  /** The ffmpeg or ffprobe command that went wrong, one argument an item. */
  command?: string[];
  /** The end of what that command wrote to stderr. */
  stderr?: string;
  /** That command's, if it ended by itself. */
  exitCode?: number;
}

export const cancelledError: JobError = { code: "CANCELLED", message: "the job was cancelled" };

type FailedRun = Pick<JobError, "command" | "stderr" | "exitCode">;

/** Every error that ffleet raises on purpose. Tell them apart by `code`. */
export class FleetError extends Error implements JobError {
  override readonly name = "FleetError";
  readonly code: ErrorCode;
  declare readonly command?: string[];
  declare readonly stderr?: string;
  declare readonly exitCode?: number;

  constructor(
    code: ErrorCode,
    message: string,
    { command, stderr, exitCode, cause }: FailedRun & ErrorOptions = {},
  ) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    if (command)
      Object.assign(this, { command, stderr: stderr ?? "" }, exitCode !== undefined && { exitCode });
  }

  toJSON(): JobError {
    const { code, message, command, stderr, exitCode } = this;
    return command
      ? { code, message, command, stderr, ...(exitCode !== undefined && { exitCode }) }
      : { code, message };
  }
}

/** This host lacks something that the job needs, and another host may have. */
export class Unsupported extends FleetError {
  /** As hosts advertise them, such as `decoder hevc`, `filter zscale` or `encoder libx264`. */
  readonly features: string[];

  /** `code` is what the job fails with if no host has them. */
  constructor(message: string, features: string[], run?: FailedRun, code: FailureCode = "UNSUPPORTED") {
    super(code, message, run);
    this.features = features;
  }
}

/** No failure: the job leaves its input as it is, and ends with `keep` and this message as the reason. */
export class LeftAlone extends Error {
  override readonly name = "LeftAlone";
  /** It follows from the file's contents and the options, and so is remembered. */
  readonly isLasting: boolean;

  constructor(reason: string, { isLasting = true } = {}) {
    super(reason);
    this.isLasting = isLasting;
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.some((code) => code === error.code);
}

/** For `catch`, where an error with one of these codes is an answer. Any other is thrown again. */
export function ignoring(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

/** Whether the fleet is away, so that the same call may work later. */
export function isUnreachable(error: unknown): boolean {
  return hasCode(error, "REDIS_UNREACHABLE", "SERVER_UNREACHABLE");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
