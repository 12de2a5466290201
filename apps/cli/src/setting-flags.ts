import type { Settings } from "@ffleet/settings";
import type { FleetCommand } from "./program.ts";

export const settingOfFlag = {
  url: "FFLEET_URL",
  redis: "FFLEET_REDIS_URL",
  data: "FFLEET_DATA",
  prefix: "FFLEET_PREFIX",
  root: "FFLEET_ROOTS",
  library: "FFLEET_LIBRARY",
  cores: "FFLEET_CORES",
  commands: "FFLEET_COMMANDS",
  hardware: "FFLEET_HARDWARE",
  name: "FFLEET_WORKER_NAME",
  host: "FFLEET_HOST",
  port: "FFLEET_PORT",
  share: "FFLEET_SHARE",
} satisfies Record<string, keyof Settings>;

export const redisFlags = (command: FleetCommand) =>
  command
    .option("--redis <url>", "the fleet's Redis (FFLEET_REDIS_URL; default: the one that `ffleet up` runs)")
    .option(
      "--data <folder>",
      "where `ffleet up` keeps its data (FFLEET_DATA; default on Linux: ~/.local/state/ffleet)",
    )
    .option("--prefix <name>", "the prefix of the fleet's Redis keys (FFLEET_PREFIX; default: ffleet)");

export const encodingFlags = (command: FleetCommand) =>
  command
    .option("--cores <n>", "use at most this many cores (FFLEET_CORES; default: all physical cores)")
    .option(
      "--commands <mode>",
      "offer the ffmpeg preset: off, sandboxed or trusted (FFLEET_COMMANDS; default: off)",
    )
    .option(
      "--hardware <kind>",
      "use hardware encoders: off, auto, nvenc, qsv, vaapi or videotoolbox (FFLEET_HARDWARE; default: off)",
    );

export const workerFlags = (command: FleetCommand) =>
  command
    .repeatable(
      "--root <[name=]path>",
      "a folder, s3://bucket/prefix or https://host/path in which jobs may use files; repeatable (FFLEET_ROOTS)",
    )
    .with(encodingFlags)
    .option(
      "--name <name>",
      "the worker's name (FFLEET_WORKER_NAME; default: the host name and a random suffix)",
    )
    .with(redisFlags);

export const serverFlags = (command: FleetCommand) =>
  command
    .option("--host <address>", "the address to listen on (FFLEET_HOST; default: 127.0.0.1)")
    .option("--port <n>", "the port to listen on, or 0 for any free one (FFLEET_PORT; default: 4680)")
    .option(
      "--library <folder>",
      "also serve a video library; give the --out folder of its scan (FFLEET_LIBRARY)",
    );
