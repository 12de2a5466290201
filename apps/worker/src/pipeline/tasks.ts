import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { assertUnchanged } from "@ffleet/storage";
import {
  type Decode,
  encodeTask,
  isSeekable,
  type NamedPart,
  type Plan,
  partsOfTask,
  type Task,
  taskCost,
  tasksOf,
} from "@ffleet/transcode";
import type { Attempt } from "../attempt/attempt.ts";
import { assertCheckpointsFit } from "../attempt/disk-space.ts";
import { weightOfWork } from "./progress.ts";

/** A viewer is waiting on an urgent job. Any other is looked at less often, as each look costs CPU time. */
const lookMs = { urgent: 40, other: 500 };

/** A task that has parts still to make. */
export interface OpenTask {
  task: Task;
  /** Its place among its decode's tasks. */
  position: number;
  parts: NamedPart[];
  weight: number;
}

/** How viewers change a task of a seekable MP4. */
export interface Steering {
  /** The task to run in its place. Called once the cores are granted, which may be long after they were asked for. */
  choose?(): Promise<Task | undefined>;
  /** Asked again and again while the task runs. */
  shouldLeave(): Promise<boolean>;
}

export const weightOfAll = (tasks: OpenTask[]) => tasks.reduce((sum, { weight }) => sum + weight, 0);

/** Whether its parts become checkpoints. Those of a short decode stay in the staging folder. */
export const keepsParts = ({ chunks, plans }: Decode) => chunks.length > 1 || isSeekable(plans[0]);

/** The tasks of a decode, as one lease runs them. */
export class Tasks {
  readonly decode: Decode;
  /** With all the parts that the outputs need, whether or not they are made. */
  readonly all: OpenTask[];
  readonly keepsParts: boolean;
  readonly #attempt: Attempt;
  readonly #plans: Plan[];
  #made = new Set<string>();

  /** `plans` are those of the decode's outputs that are still to be made. */
  constructor(attempt: Attempt, decode: Decode, plans: Plan[] = decode.plans, tasks = tasksOf(decode)) {
    this.decode = decode;
    this.keepsParts = keepsParts(decode);
    this.#attempt = attempt;
    this.#plans = plans;
    this.all = tasks.map((task, position) => ({
      task,
      position,
      parts: this.#partsOf(task),
      weight: weightOfWork(taskCost(decode, task), task.chunk !== undefined),
    }));
  }

  /** For each part of the pictures, in order, whether it is made. */
  get picturesMade(): boolean[] {
    return this.#pictures.map((name) => this.#made.has(name));
  }

  /** Looks at the checkpoints, which other leases may have added to. */
  async findMissing(): Promise<OpenTask[]> {
    if (this.keepsParts) this.#made = new Set(await this.#workspace.checkpoints.list());
    return this.all.flatMap((open) => {
      const parts = open.parts.filter(({ name }) => !this.#made.has(name));
      return parts.length > 0
        ? { ...open, parts, weight: (open.weight * parts.length) / open.parts.length }
        : [];
    });
  }

  /** Encodes a task's missing parts. Returns whether it was left before its end. */
  async run(open: OpenTask, steering?: Steering, span?: [number, number]): Promise<boolean> {
    const attempt = this.#attempt;
    const target = attempt.checkpointTarget();
    const { cost, mediaSeconds } = taskCost(this.decode, open.task);
    const what = `${mediaSeconds.toFixed(1)} s of ${open.task.chunk ? "video" : "audio"}`;
    let wasLeft = false;
    const look = async () => {
      const until = performance.now() + lookMs.other;
      do await sleep(lookMs.urgent, undefined, { ref: false });
      while (!attempt.slot.isUrgent && performance.now() < until);
      // An outage of Redis is the lease's to deal with.
      wasLeft ||= (await steering?.shouldLeave().catch(() => false)) === true;
      return wasLeft;
    };
    attempt.setCurrentTarget(target);
    const step = { cost: { ...cost, isBrief: this.keepsParts }, span, mediaSeconds, what };
    await attempt.encode(step, target.workspace, async (options) => {
      const task = steering?.choose ? await steering.choose() : open.task;
      if (!task) return;
      const parts = task === open.task ? open.parts : this.#partsOf(task);
      const keep = (names: string[]) => this.#keep(options.folder, names);
      await encodeTask(attempt.slot.tools, this.decode, task, parts, { ...options, keep, look });
    });
    if (this.keepsParts)
      await assertCheckpointsFit(attempt.context, target, (kept) => {
        const names = this.#pictures.filter((name) => kept.has(name));
        return { names, share: names.length / this.#pictures.length };
      });
    return wasLeft;
  }

  get #workspace() {
    return this.#attempt.checkpointTarget().workspace;
  }

  get #pictures(): string[] {
    return this.all.flatMap(({ task, parts }) => (task.chunk ? parts.map(({ name }) => name) : []));
  }

  #partsOf(task: Task): NamedPart[] {
    return partsOfTask(this.#attempt.context.host.installation, this.decode, task, this.#plans);
  }

  async #keep(folder: string, names: string[]): Promise<void> {
    if (this.keepsParts) await Promise.all(this.#attempt.sources.map(assertUnchanged));
    for (const name of names) {
      if (this.keepsParts) await this.#workspace.checkpoints.keep(join(folder, name), name);
      this.#made.add(name);
    }
  }
}
