import { once } from "node:events";
import { mkdir, rm } from "node:fs/promises";
import { connect, createServer, type Server } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Reaper } from "@ffleet/host";
import { FleetError, hasCode } from "@ffleet/job";
import type { Endpoint } from "@ffleet/settings";
import { execa } from "execa";
import which from "which";

const reaper = new Reaper("TERM");

/** The shortest limit among the systems, macOS's. */
const maxSocketPathBytes = 103;

/** Sends an inline command and returns the start of the answer: "" for none, undefined if nothing listens. */
function ask(path: string, command: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    const socket = connect(path, () => socket.write(`${command}\r\n`));
    socket.setTimeout(1000, () => socket.destroy());
    socket.on("data", (answer) => {
      resolve(String(answer));
      socket.destroy();
    });
    socket.on("error", (error) => resolve(hasCode(error, "ENOENT", "ECONNREFUSED") ? undefined : ""));
    socket.on("close", () => resolve(""));
  });
}

/** The end of a server's log, without the stamps, and without the advice that it gives at every start. */
function lastWords(log: string): string {
  const lines = log.split("\n").map((line) => line.replace(/^\d+:[A-Z] .*? # /, ""));
  return lines
    .filter((line) => !/^(WARNING|Server initialized)/.test(line))
    .slice(-3)
    .join("; ");
}

/** Two servers on one folder would ruin its files. A listening socket is a lock that dies with its process. */
async function lockFolder(folder: string): Promise<Server> {
  const path = join(folder, "up.sock");
  if ((await ask(path, "")) !== undefined) {
    throw new FleetError("INVALID_SETTINGS", `another ffleet is already running on ${folder}`);
  }
  const lock = createServer((socket) => socket.destroy()).unref();
  const listen = () => once(lock.listen(path), "listening");
  await listen().catch(async (error: unknown) => {
    if (!hasCode(error, "EADDRINUSE") || (await ask(path, "")) !== undefined) throw error;
    await rm(path);
    await listen();
  });
  return lock;
}

export async function findRedisServer(): Promise<string> {
  if (process.platform === "win32") {
    throw new FleetError(
      "INVALID_SETTINGS",
      "Redis does not run on Windows: run this command under WSL2 or Docker",
    );
  }
  const file =
    (await which("redis-server", { nothrow: true })) ?? (await which("valkey-server", { nothrow: true }));
  if (file) return file;
  throw new FleetError(
    "INVALID_SETTINGS",
    "redis-server is not on PATH. Install it: `sudo apt-get install redis-server` or `brew install redis`",
  );
}

export interface PrivateRedisOptions {
  folder: string;
  /** Whether its data outlasts it. */
  isDurable: boolean;
  password?: string;
  /** Where other machines may reach it, with that password. */
  share?: Endpoint;
  /** It ended by itself, and `restart` would bring it back. */
  onCrash?: (log: string) => void;
}

/** A redis-server of this process's own, on a Unix socket that only this user can open. It never outlives the process. */
export class PrivateRedis {
  readonly socket: string;
  readonly #options: PrivateRedisOptions;
  #lock: Server | undefined;
  #end: (() => Promise<unknown>) | undefined;

  static async start(options: PrivateRedisOptions): Promise<PrivateRedis> {
    const redis = new PrivateRedis(options);
    if (Buffer.byteLength(redis.socket) > maxSocketPathBytes) {
      const problem = `${redis.socket} is too long for a Unix socket (${maxSocketPathBytes} bytes at most)`;
      throw new FleetError(
        "INVALID_SETTINGS",
        `${problem}: set ${options.isDurable ? "FFLEET_DATA" : "TMPDIR"} to a shorter path`,
      );
    }
    await mkdir(options.folder, { recursive: true, mode: 0o700 });
    redis.#lock = await lockFolder(options.folder);
    // The server of a killed predecessor may not have ended yet.
    while (
      (await ask(redis.socket, `AUTH ${JSON.stringify(options.password ?? "")}\r\nSHUTDOWN`)) !== undefined
    )
      await sleep(50);
    await redis.restart();
    return redis;
  }

  private constructor(options: PrivateRedisOptions) {
    this.#options = options;
    this.socket = join(options.folder, "redis.sock");
  }

  async restart(): Promise<void> {
    const { folder, isDurable, password, share, onCrash } = this.#options;
    const config = {
      port: share?.port ?? 0,
      unixsocket: this.socket,
      unixsocketperm: 700,
      dir: folder,
      save: "",
      loglevel: "warning",
      // An accepted job is on disk before its producer hears so.
      ...(isDurable && { appendonly: "yes", appendfsync: "always" }),
      ...(share && { bind: share.host }),
    };
    const args = Object.entries(config).flatMap(([name, value]) => [`--${name}`, String(value)]);
    // Detached, so that Ctrl-C leaves it up while jobs are handed back.
    const server = execa(await findRedisServer(), ["-", ...args], {
      // A password among the arguments would show in `ps`, so it is read from stdin.
      input: password ? `requirepass ${JSON.stringify(password)}\n` : "",
      all: true,
      detached: true,
      reject: false,
    });
    const release = server.pid === undefined ? undefined : reaper.watch(server.pid);
    let log: string | undefined;
    const exited = server.then(({ all, shortMessage }) => {
      release?.();
      log = lastWords(all) || String(shortMessage);
      return log;
    });
    const end = () => {
      // Redis heeds SIGTERM only at its next tick, and one that keeps nothing has nothing to finish.
      server.kill(isDurable ? "SIGTERM" : "SIGKILL");
      return exited;
    };
    this.#end = end;

    const ping = password ? `AUTH ${JSON.stringify(password)}\r\nPING` : "PING";
    while (!(await ask(this.socket, ping))?.endsWith("+PONG\r\n")) {
      if (log !== undefined)
        throw new FleetError("REDIS_UNREACHABLE", `the private Redis did not start: ${log}`);
      await sleep(10);
    }
    void exited.then((log) => this.#end === end && onCrash?.(log));
  }

  async stop(): Promise<void> {
    const end = this.#end;
    this.#end = undefined;
    await end?.();
    this.#lock?.close();
  }
}
