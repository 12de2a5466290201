import type { Readable } from "node:stream";
import { Reaper, renice } from "@ffleet/host";
import { hasCode, messageOf } from "@ffleet/job";
import { execa } from "execa";
import { childOf, cpuSecondsOf } from "./cpu-time.ts";

const reaper = new Reaper("KILL");
const isWindows = process.platform === "win32";

/** ffmpeg drains its encoders on SIGTERM, which can take longer than anyone wants to wait. */
const killAfterMs = 2000;

// The shell waits for a line before it becomes the tool, so the tool never runs unwatched or unconfined.
// It sets LD_PRELOAD itself, or it would load the tool's libraries too.
const gate = `read -r _ && export LD_PRELOAD="$LD_PRELOAD$TOOL_PRELOAD" && exec "$0" "$@"`;

export interface Confinement {
  nice: number;
  /** Called with the process's id before the tool starts, to move it into a cgroup. */
  adopt?: (pid: number) => void;
}

interface Surroundings {
  cwd?: string;
  stdin?: string;
  /** Added to this process's. */
  env?: Record<string, string>;
  /** Libraries to load first. */
  preload?: string[];
  /** It is a sandbox, whose child is the tool. */
  isSandbox?: boolean;
}

export interface Exit {
  ok: boolean;
  /** Such as "exit code 1". */
  how: string;
  exitCode?: number;
}

/** A tool and everything that it starts, signalled as one. None of it outlives this process. */
export class ProcessGroup {
  readonly pid: number | undefined;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves once the whole group is gone and its output has been read. */
  readonly exit: Promise<Exit>;
  /** Lets the tool start. */
  readonly start: () => void;
  readonly #isSandbox: boolean;
  #isAlive: boolean;
  #cpuSeconds: number | undefined;
  #killTimer: NodeJS.Timeout | undefined;
  #setUpError: unknown;

  constructor(
    file: string,
    args: string[],
    { nice, adopt }: Confinement,
    { cwd, env, preload = [], stdin = "", isSandbox = false }: Surroundings = {},
  ) {
    this.#isSandbox = isSandbox;
    const options = {
      cwd,
      env: { ...env, TOOL_PRELOAD: preload.join(":") },
      buffer: false,
      reject: false,
      detached: !isWindows,
    } as const;
    const child = isWindows
      ? execa(file, args, options)
      : execa("/bin/sh", ["-c", gate, file, ...args], options);
    this.pid = child.pid;
    this.stdout = child.stdout;
    this.stderr = child.stderr;
    this.start = () => void child.stdin.end(isWindows ? stdin : `\n${stdin}`);
    this.#isAlive = child.pid !== undefined;
    this.exit = child.then(({ failed, exitCode, signal, originalMessage }) => {
      if (this.#setUpError) return { ok: false, how: `a failed start (${messageOf(this.#setUpError)})` };
      if (signal) return { ok: false, how: `signal ${signal}` };
      if (exitCode === undefined) return { ok: false, how: `a failed start (${originalMessage})` };
      return { ok: !failed, how: `exit code ${exitCode}`, exitCode };
    });
    if (child.pid === undefined) return;

    // A tool's pipes close as it exits, just before Node reaps it: the last moment at which its time can be read.
    child.stdout.once("end", () => this.measureCpu());
    const release = reaper.watch(child.pid);
    child.once("exit", () => {
      // Whatever the leader left behind would hold the pipes open.
      if (!isWindows) this.kill();
      this.#isAlive = false;
      clearTimeout(this.#killTimer);
      release();
    });
    try {
      adopt?.(child.pid);
      renice(child.pid, nice, () => this.#isAlive);
    } catch (error) {
      this.#setUpError = error;
      this.kill();
    }
  }

  /** The process that does the work. */
  get toolPid(): number | undefined {
    return (this.#isSandbox && this.pid !== undefined && childOf(this.pid)) || this.pid;
  }

  /** The CPU seconds that the tool has taken. Undefined on a system that does not tell. */
  measureCpu(): number | undefined {
    const pid = this.#isAlive ? this.toolPid : undefined;
    const seconds = pid === undefined ? undefined : cpuSecondsOf(pid);
    // A sandbox that is killed never learns its child's time.
    if (seconds !== undefined) this.#cpuSeconds = Math.max(seconds, this.#cpuSeconds ?? 0);
    return this.#cpuSeconds;
  }

  suspend(): void {
    this.#signal("SIGSTOP");
  }

  resume(): void {
    this.#signal("SIGCONT");
  }

  /** Asks the group to end, and kills it if it has not done so in time. */
  terminate(): void {
    if (!this.#isAlive) return;
    this.#signal("SIGTERM");
    // A stopped process leaves SIGTERM pending.
    if (!isWindows) this.resume();
    this.#killTimer ??= setTimeout(() => this.kill(), killAfterMs);
  }

  kill(): void {
    this.#signal("SIGKILL");
  }

  #signal(signal: NodeJS.Signals): void {
    if (!this.#isAlive || this.pid === undefined) return;
    try {
      process.kill(isWindows ? this.pid : -this.pid, signal);
    } catch (error) {
      // The group has just ended; macOS says EPERM while only zombies remain.
      if (!hasCode(error, "ESRCH", "EPERM")) throw error;
    }
  }
}
