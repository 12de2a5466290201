import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { FleetError } from "@ffleet/job";
import { readLines } from "./lines.ts";
import { type Confinement, ProcessGroup } from "./process-group.ts";
import { noProgress, type ProgressReport, progressReader } from "./progress.ts";
import { confine } from "./sandbox.ts";
import type { Installation, Relay, Run, RunOptions, Tools } from "./tools.ts";
import { type Limits, Watchdog } from "./watchdog.ts";

const stderrTailChars = 4000;
const tickMs = 100;

const reporting = ["-progress", "pipe:1"];

/** The arguments that each of ffleet's own ffmpeg runs starts with. */
export const ffmpegPreamble = ["-hide_banner", "-nostdin", "-nostats", ...reporting];

export interface RunnerOptions extends Partial<Confinement> {
  limits?: Limits;
  relay?: Relay;
  /** Called when a tool starts, and again at its first progress, by when it has made its threads. A foreign command waits for the first call. */
  onThreads?: (pid: number) => void | Promise<void>;
  /** Called when a tool is to start, and is held back. */
  onHeldBack?: () => void;
  /** Whether a suspended tool only waits for its input. Its clocks then go on. */
  isWaiting?: () => boolean;
  /** Runs a tool that states its `memory` once the host has so many bytes for it. */
  reserve?: (bytes: number, run: () => Promise<Run>) => Promise<Run>;
}

/** Runs the tools of one job, and lets its owner suspend, resume and stop whichever is running. */
export class Runner implements Tools {
  readonly installation: Installation;
  readonly relay: Relay | undefined;
  readonly #options: RunnerOptions;
  readonly #watchdog: Watchdog;
  readonly #events = new EventEmitter();
  #group: ProcessGroup | undefined;
  #current: Run | undefined;
  #isSuspended = false;
  /** Of the tools that have ended. */
  #cpuSeconds: number | undefined;
  #stopReason: Error | undefined;

  constructor(installation: Installation, options: RunnerOptions = {}) {
    this.installation = installation;
    this.relay = options.relay;
    this.#options = options;
    this.#watchdog = new Watchdog(options.limits ?? { timeout: Infinity, noProgressTimeout: 60 });
  }

  /** The running tool's process. */
  get pid(): number | undefined {
    return this.#group?.toolPid;
  }

  /** What the running tool was given, and the end of what it has logged. */
  get current(): Pick<Run, "command" | "stderr"> | undefined {
    const run = this.#current;
    return run && { command: run.command, stderr: run.stderr.slice(-stderrTailChars) };
  }

  /** Whether a tool is to start once it is resumed. */
  get isHoldingBack(): boolean {
    return this.#events.listenerCount("change") > 0;
  }

  /** How long its tools have run, suspensions left out. */
  get runningSeconds(): number {
    return this.#watchdog.elapsed;
  }

  /** The CPU time that its tools have taken. Where the system does not tell, their running time stands in. */
  get cpuSeconds(): number {
    return this.#measureCpu() ?? this.runningSeconds;
  }

  get stopReason(): Error | undefined {
    return this.#stopReason;
  }

  setLimits(limits: Limits): void {
    this.#watchdog.limits = limits;
  }

  ffmpeg(args: string[], options: RunOptions = {}): Promise<Run> {
    const preamble = options.foreign ? ["-nostdin", ...reporting] : ffmpegPreamble;
    return this.#reserveAndRun("ffmpeg", [...preamble, ...args], options);
  }

  ffprobe(args: string[], options: RunOptions = {}): Promise<Run> {
    return this.#reserveAndRun("ffprobe", ["-hide_banner", ...args], options);
  }

  /** Stops the running tool, and holds back the next one, until `resume`. */
  suspend(): void {
    if (this.#isSuspended || this.#stopReason) return;
    this.#isSuspended = true;
    this.#group?.suspend();
  }

  resume(): void {
    if (!this.#isSuspended) return;
    this.#isSuspended = false;
    this.#group?.resume();
    this.#events.emit("change");
  }

  /** Ends the running tool. Its call and all later ones reject with the first reason given. */
  stop(reason: Error, how: "terminate" | "kill"): void {
    this.#stopReason ??= reason;
    this.#group?.[how]();
    this.#events.emit("change");
  }

  /** Resolves when work may go on: at once, unless suspended. Rejects once stopped. */
  async ready(): Promise<void> {
    while (this.#isSuspended && !this.#stopReason) {
      const changed = once(this.#events, "change");
      this.#options.onHeldBack?.();
      await changed;
    }
    if (this.#stopReason) throw this.#stopReason;
  }

  #reserveAndRun(tool: "ffmpeg" | "ffprobe", args: string[], options: RunOptions): Promise<Run> {
    const run = () => this.#run(tool, args, options);
    return (options.memory !== undefined && this.#options.reserve?.(options.memory, run)) || run();
  }

  async #run(tool: "ffmpeg" | "ffprobe", args: string[], options: RunOptions): Promise<Run> {
    // A suspension or a stop can come in the very turn in which `ready` resolves.
    do await this.ready();
    while (this.#isSuspended || this.#stopReason);
    const { signal } = options;
    signal?.throwIfAborted();

    const file = this.installation[tool];
    const { nice = 0, adopt } = this.#options;
    const { cwd = ".", foreign } = options;
    const preload = this.installation.preloads[tool];
    const sandbox = foreign && this.installation.commands?.sandbox;
    const [program, ...rest] = sandbox
      ? confine(sandbox, [file, ...args], { ...foreign, cwd })
      : [file, ...args];
    const setUp = sandbox ? { isSandbox: true } : { env: this.relay?.env, preload };
    const group = new ProcessGroup(program, rest, { nice, adopt }, { ...options, ...setUp });
    this.#group = group;
    const run: Run = { command: [file, ...args], stdout: "", stderr: "", progress: noProgress };
    this.#current = run;
    this.#read(tool, group, run, options);
    const announced = this.#announceThreads();
    // It counts its cores as it starts, so by then it must be pinned to them.
    if (foreign) void announced.then(group.start);
    else group.start();

    let breach: FleetError | undefined;
    this.#watchdog.noteProgress();
    const stopClock = this.#startClock(foreign !== undefined, (found) => {
      breach ??= found;
      group.terminate();
    });
    const kill = () => group.kill();
    signal?.addEventListener("abort", kill);
    const exit = await group.exit;
    signal?.removeEventListener("abort", kill);
    stopClock();
    this.#cpuSeconds = this.#measureCpu();
    this.#group = undefined;
    this.#current = undefined;
    run.stderr = run.stderr.slice(-stderrTailChars);

    if (this.#stopReason) throw this.#stopReason;
    signal?.throwIfAborted();
    if (breach) throw new FleetError(breach.code, `${tool} ${breach.message}`, run);
    if (exit.ok) return run;
    const lastLine = run.stderr.trimEnd().split("\n").at(-1);
    throw new FleetError("FFMPEG_FAILED", `${tool} ended with ${exit.how}${lastLine && `: ${lastLine}`}`, {
      ...run,
      exitCode: exit.exitCode,
    });
  }

  #read(tool: "ffmpeg" | "ffprobe", group: ProcessGroup, run: Run, options: RunOptions): void {
    readLines(group.stderr, (line) => {
      run.stderr += `${line}\n`;
      // Cutting copies the text, and a meter logs 40 lines for each second of sound.
      if (run.stderr.length > 4 * stderrTailChars) run.stderr = run.stderr.slice(-stderrTailChars);
      options.onStderr?.(line);
    });
    if (tool === "ffprobe") {
      group.stdout.setEncoding("utf8").on("data", (text: string) => {
        if (!options.onStdout) run.stdout += text;
        this.#watchdog.noteProgress();
      });
      if (options.onStdout) createInterface(group.stdout).on("line", options.onStdout);
      return;
    }
    const onReport = (progress: ProgressReport) => {
      const { seconds, frames, bytes } = run.progress;
      if (progress.seconds === seconds && progress.frames === frames && progress.bytes === bytes) return;
      if (run.progress === noProgress) void this.#announceThreads();
      run.progress = progress;
      this.#watchdog.noteProgress(progress.bytes);
      options.onProgress?.(progress);
    };
    readLines(group.stdout, progressReader(onReport));
    const onLog = options.foreign?.onLog;
    if (!onLog) return;
    group.stderr.on("data", (text: string) => onLog({ stream: "stderr", text }));
    group.stdout.on("data", (text: string) => onLog({ stream: "progress", text }));
  }

  #measureCpu(): number | undefined {
    const running = this.#group?.measureCpu();
    return running === undefined ? this.#cpuSeconds : running + (this.#cpuSeconds ?? 0);
  }

  async #announceThreads(): Promise<void> {
    if (this.pid !== undefined) await this.#options.onThreads?.(this.pid);
  }

  /** Returns the function that stops it. With `countsWork`, a tool that uses the CPU counts as making progress. */
  #startClock(countsWork: boolean, onBreach: (breach: FleetError) => void): () => void {
    let last = performance.now();
    // A foreign command may take in all its input before it writes, as one that makes a palette does.
    const reached = () => (countsWork ? this.#measureCpu() : this.relay?.progress);
    let read = reached();
    const advance = () => {
      // Opening or seeking in a remote file can take minutes, in which a tool reports nothing.
      const readBefore = read;
      read = reached();
      if (read !== readBefore) this.#watchdog.noteReading();
      const now = performance.now();
      // A long gap means that this process was frozen or the machine slept, which is not the tool's fault.
      const seconds = Math.min(now - last, 1000) / 1000;
      last = now;
      return this.#isSuspended && !this.#options.isWaiting?.() ? undefined : this.#watchdog.advance(seconds);
    };
    const timer = setInterval(() => {
      const breach = advance();
      if (breach) onBreach(breach);
    }, tickMs);
    return () => {
      clearInterval(timer);
      advance();
    };
  }
}
