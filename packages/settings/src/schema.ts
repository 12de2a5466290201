import { deviceKinds, httpUrl, positiveSeconds, priority, seconds, size, tenantName } from "@ffleet/job";
import envPaths from "env-paths";
import * as z from "zod";
import { hours } from "./hours.ts";
import { endpoint, path, paths, program, redisUrl, roots, token, wholeNumber } from "./values.ts";

/** Node fires a timer of over 24 days at once. */
const timer = seconds.refine((value) => value <= 24 * 86_400, "expected at most 24d");

/** Durations are in seconds and sizes in bytes. docs/settings.md describes each. */
export const schema = z.object({
  FFLEET_URL: httpUrl.optional(),
  FFLEET_REDIS_URL: redisUrl.optional(),
  // The library's "log" folder is the XDG state folder.
  FFLEET_DATA: path.default(
    () => envPaths("ffleet", { suffix: "" })[process.platform === "linux" ? "log" : "data"],
  ),
  FFLEET_SHARE: endpoint.optional(),
  FFLEET_PREFIX: z
    .string()
    .regex(/^[\w.:-]{1,64}$/, "expected up to 64 letters, digits, dots, colons, dashes and underscores")
    .default("ffleet"),
  FFLEET_ROOTS: roots.default([]),
  FFLEET_SCRATCH: path.optional(),
  FFLEET_S3_ENDPOINT: httpUrl.optional(),
  FFLEET_S3_PATH_STYLE: z.stringbool().optional(),
  FFLEET_PRESETS: path.optional(),
  FFLEET_COMMANDS: z.enum(["off", "sandboxed", "trusted"]).default("off"),
  FFLEET_COMMAND_OUTPUT: size.default(100 * 2 ** 30),
  FFLEET_SANDBOX_PATHS: paths.default([]),
  FFLEET_HARDWARE: z.enum(["off", "auto", ...deviceKinds]).default("off"),
  FFLEET_HARDWARE_SESSIONS: wholeNumber(1, 64).optional(),
  FFLEET_WORKER_NAME: z.string().max(100).optional(),
  FFLEET_CORES: wholeNumber(1, 4096).optional(),
  FFLEET_CONCURRENCY: wholeNumber(1, 4096).optional(),
  FFLEET_THREADS: wholeNumber(1, 4096).optional(),
  // A bare 2048 is meant as megabytes, and as bytes would quietly run one job at a time.
  FFLEET_MEMORY: size.refine((value) => value >= 2 ** 20, "expected at least 1MB, with a unit").optional(),
  FFLEET_NICE: wholeNumber(0, 19).default(5),
  FFLEET_CGROUP: z.string().optional(),
  FFLEET_PREEMPT: z.enum(["suspend", "evict"]).default("suspend"),
  // Longer rides out more network trouble; shorter finds dead workers sooner.
  FFLEET_LEASE: timer.refine((value) => value >= 0.5, "expected at least 500ms").default(30),
  // Just under the 30 s after which Kubernetes kills a process.
  FFLEET_SHUTDOWN_GRACE: timer.default(25),
  FFLEET_EXIT_WHEN_IDLE: positiveSeconds.optional(),
  FFLEET_HOURS: hours.optional(),
  FFLEET_NO_PROGRESS: positiveSeconds.optional(),
  FFLEET_RETENTION: positiveSeconds.default(7 * 86_400),
  FFLEET_MIN_FREE: size.default(2 ** 30),
  FFLEET_CACHE: size.default(20 * 2 ** 30),
  FFLEET_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  FFLEET_HOST: z.string().default("127.0.0.1"),
  FFLEET_PORT: wholeNumber(0, 65_535).default(4680),
  FFLEET_TOKEN: token.optional(),
  FFLEET_PUBLIC_URL: httpUrl.optional(),
  FFLEET_MAX_UPLOAD: size.refine((value) => value > 0, "expected more than 0 bytes").default(20 * 2 ** 30),
  FFLEET_UPLOAD_EXPIRY: timer.refine((value) => value >= 1, "expected at least 1s").default(86_400),
  FFLEET_LIBRARY: path.optional(),
  FFLEET_METRICS_PORT: wholeNumber(0, 65_535).optional(),
  FFLEET_WEBHOOK_URL: httpUrl.optional(),
  FFLEET_WEBHOOK_SECRET: z.string().optional(),
  FFLEET_SHIM: z.enum(["fallback", "strict"]).default("fallback"),
  FFLEET_SHIM_LOG: path.optional(),
  FFLEET_PRIORITY: priority.optional(),
  FFLEET_TENANT: tenantName.optional(),
  FFMPEG_PATH: program.optional(),
  FFPROBE_PATH: program.optional(),
  // These are for other programs too, so no value of theirs stops a command that has no use for them.
  AWS_ACCESS_KEY_ID: z.string().optional(),
  AWS_SECRET_ACCESS_KEY: z.string().optional(),
  AWS_SESSION_TOKEN: z.string().optional(),
  AWS_PROFILE: z.string().optional(),
  AWS_REGION: z.string().optional(),
  AWS_DEFAULT_REGION: z.string().optional(),
  AWS_ENDPOINT_URL: z.string().optional(),
  AWS_ENDPOINT_URL_S3: z.string().optional(),
});

export type Settings = z.output<typeof schema>;
