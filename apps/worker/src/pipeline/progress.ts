import type { Plan } from "@ffleet/transcode";

/** The cost of sound allows for its slowest encoder on a slow core. Beside pictures it usually takes this share of that. */
const soundShare = 0.1;

/** Roughly, the CPU-seconds of some work. Even a single frame costs a process. */
export function weightOfWork(
  { cost, mediaSeconds = 0 }: Pick<Plan, "cost" | "mediaSeconds">,
  hasPictures: boolean,
): number {
  return 0.001 + cost.cpuPerSecond * mediaSeconds * (hasPictures ? 1 : soundShare);
}

export function weightOf(plan: Plan): number {
  // Only pictures put more than one core to use.
  return weightOfWork(plan, plan.cost.maxCores > 1);
}

/** Shares out a job's one figure of progress by cost. It only rises, however the estimate of what is left changes. */
export class JobProgress {
  readonly #unmade: () => Plan[];
  /** From 0 to 1. */
  #done = 0;

  constructor(unmade: () => Plan[]) {
    this.#unmade = unmade;
  }

  /** The weight of the outputs that are still to be made, each by itself, other than these. */
  weightBeside(plans: Plan[]): number {
    return this.#unmade().reduce((sum, plan) => sum + (plans.includes(plan) ? 0 : weightOf(plan)), 0);
  }

  /** The span of a step that has this weight, where `later` is that of all work after it. */
  next(weight: number, later: number): [from: number, to: number] {
    const from = this.#done;
    this.#done += ((1 - from) * weight) / (weight + later);
    return [from, this.#done];
  }

  restart(): void {
    this.#done = 0;
  }
}
