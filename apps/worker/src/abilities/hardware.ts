import { EventEmitter } from "node:events";
import type { Runner } from "@ffleet/ffmpeg";
import type { DeviceKind, HardwareEncoder, HardwareReport } from "@ffleet/job";
import type { Device } from "@ffleet/transcode";
import type { Fault } from "./devices.ts";
import { candidatesOn, type TrialHost, type TrialResult, tryEncoder } from "./hardware-trials.ts";
import { complaintOf } from "./trials.ts";

/** An encoder is withdrawn once so many different inputs have failed on it, with no success between. */
const mostFailures = 3;

/** A trial's ladder has two rungs. */
const trialSessions = 2;

interface HardwareEvents {
  /** An encoder has passed or failed a trial, or been withdrawn. */
  report: [report: HardwareReport];
}

function reportOf(name: string, outcome: TrialResult): HardwareReport {
  if ("problem" in outcome) return { name, isOffered: false, message: outcome.problem, fix: outcome.fix };
  const { device, framesPerSecond, sessions, ladderFailure } = outcome;
  const { quality, node, capping } = device;
  const message = [
    `${framesPerSecond} frames a second at 1080p`,
    `quality ${quality}`,
    `${sessions} at once`,
    node ? `on ${node}` : [],
    capping ? [] : `not for ladders or maxBitrate: ${complaintOf(ladderFailure)}`,
  ];
  return { name, isOffered: true, message: message.flat().join(", "), framesPerSecond, quality, sessions };
}

/** This host's hardware encoders: which are proved, and how many of their sessions are in use. */
export class Hardware extends EventEmitter<HardwareEvents> {
  readonly #host: TrialHost;
  readonly #encoders: HardwareEncoder[];
  readonly #absent: Map<DeviceKind, Fault>;
  readonly #outcomes = new Map<HardwareEncoder, TrialResult>();
  readonly #firstTrials = new Map<HardwareEncoder, Promise<void>>();
  readonly #failedInputs = new Map<HardwareEncoder, Set<string>>();
  readonly #sessions = new Map<DeviceKind, { most: number; held: number }>();
  /** Trials run one at a time. */
  #trials = Promise.resolve();
  #isRetrying = false;
  #tools: Runner | undefined;
  #isStopped = false;

  constructor(host: TrialHost) {
    super();
    const { encoders, faults } = candidatesOn(host);
    this.#host = host;
    this.#encoders = encoders;
    this.#absent = faults;
  }

  /** The kinds of device that are not there matter only where none works. */
  get reports(): HardwareReport[] {
    const tried = Array.from(this.#outcomes, ([{ name }, outcome]) => reportOf(name, outcome));
    const absent = tried.some(({ isOffered }) => isOffered) ? [] : [...this.#absent];
    return [...tried, ...absent.map(([kind, fault]) => reportOf(kind, fault))];
  }

  /** The proved devices for a codec, best first, once they have had their first trials. With `isUrgent`, at once. */
  async devicesFor(codec: string, { isUrgent }: { isUrgent: boolean }): Promise<Device[]> {
    const encoders = this.#encoders.filter((encoder) => encoder.codec === codec);
    const untried = encoders.filter((encoder) => !this.#outcomes.has(encoder));
    const trials = Promise.all(untried.map((encoder) => this.#firstTrial(encoder)));
    if (!isUrgent) await trials;
    return encoders.flatMap((encoder) => {
      const outcome = this.#outcomes.get(encoder);
      return outcome && "device" in outcome ? outcome.device : [];
    });
  }

  /** Gives each encoder that is not proved a trial. */
  async tryAll(): Promise<void> {
    if (this.#isRetrying) return;
    this.#isRetrying = true;
    const trials = this.#encoders.map((encoder) =>
      "problem" in (this.#outcomes.get(encoder) ?? {}) ? this.#enqueue(encoder) : this.#firstTrial(encoder),
    );
    await Promise.all(trials);
    this.#isRetrying = false;
  }

  /** Takes sessions if so many are free, and returns what gives them back. A suspended ffmpeg keeps its own. */
  claim({ encoder }: Device, count: number): (() => void) | undefined {
    const { most = 0, held = 0 } = this.#sessions.get(encoder.kind) ?? {};
    return held + count <= most ? this.#hold(encoder.kind, count) : undefined;
  }

  noteSuccess({ encoder }: Device): void {
    this.#failedInputs.delete(encoder);
  }

  noteFailure({ encoder }: Device, input: string, why: string): void {
    const inputs = (this.#failedInputs.get(encoder) ?? new Set()).add(input);
    this.#failedInputs.set(encoder, inputs);
    if (inputs.size !== mostFailures) return;
    this.#note(encoder, {
      problem: `withdrawn after ${mostFailures} failures in a row: ${why}`,
      fix: "it is offered again once it passes a trial; check the device, and what else uses its sessions",
    });
  }

  /** Ends a trial that is running, and resolves when its files are gone. */
  stop(): Promise<void> {
    this.#isStopped = true;
    this.#tools?.stop(new Error("the worker is stopping"), "kill");
    return this.#trials;
  }

  #hold(kind: DeviceKind, count: number): () => void {
    const sessions = this.#sessions.get(kind) ?? { most: 0, held: 0 };
    sessions.held += count;
    return () => void (sessions.held -= count);
  }

  #firstTrial(encoder: HardwareEncoder): Promise<void> {
    const trial = this.#firstTrials.get(encoder) ?? this.#enqueue(encoder);
    this.#firstTrials.set(encoder, trial);
    return trial;
  }

  #enqueue(encoder: HardwareEncoder): Promise<void> {
    this.#trials = this.#trials.then(() => this.#try(encoder));
    return this.#trials;
  }

  async #try(encoder: HardwareEncoder): Promise<void> {
    const { kind } = encoder;
    const sessions = this.#sessions.get(kind);
    const wanted = Math.min(trialSessions, sessions?.most ?? 0);
    // Jobs may hold the sessions for hours, so the trial is left for the next time that it is asked for.
    if (sessions && sessions.held + wanted > sessions.most) return void this.#firstTrials.delete(encoder);
    if (this.#isStopped) return;
    const release = this.#hold(kind, wanted);
    const outcome = await tryEncoder(this.#host, encoder, sessions?.most, (tools) => (this.#tools = tools));
    release();
    if (this.#isStopped) return;
    if (!sessions && "sessions" in outcome) this.#sessions.set(kind, { most: outcome.sessions, held: 0 });
    this.#failedInputs.delete(encoder);
    this.#note(encoder, outcome);
  }

  #note(encoder: HardwareEncoder, outcome: TrialResult): void {
    const before = this.#outcomes.get(encoder);
    this.#outcomes.set(encoder, outcome);
    if (JSON.stringify(before) !== JSON.stringify(outcome))
      this.emit("report", reportOf(encoder.name, outcome));
  }
}
