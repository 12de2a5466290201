import { FleetError, hasCode } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import {
  cutDecode,
  type Decode,
  examine,
  fileOf,
  isSeekable,
  type MediaFacts,
  type Plan,
  planOutput,
  planWhole,
  type Source,
  shareDecodes,
  tasksOf,
  type WebPlan,
} from "@ffleet/transcode";
import type { Attempt } from "../attempt/attempt.ts";
import type { Target } from "../attempt/workspace.ts";
import { assertShortEnough } from "./limits.ts";
import type { Outputs } from "./outputs.ts";
import { ladderOf, planFromLadder } from "./own-ladder.ts";
import { JobProgress, weightOf } from "./progress.ts";
import { fingerprintOf, parsePlan, type StoredPlan } from "./stored-plan.ts";
import { Tasks } from "./tasks.ts";

/** A split is one Redis script, so a job has at most 400 tasks. The rest are for its sound. */
export const mostChunks = 380;

export interface PlannedOutput {
  target: Target;
  plan: Plan;
  /** Where `plan` copies the picture of the job's own ladder, the plan that encodes it. */
  withoutLadder?: Plan;
  /** A shortcut has failed, so it is made by one task, straight from the source. */
  isWhole?: boolean;
  /** Why a hardware encoder did not make it, so that the CPU does. */
  deviceFailure?: string;
}

/** The outputs to make next: those that are joined from a decode's parts, or one by itself. */
export interface Step {
  outputs: PlannedOutput[];
  decode?: Decode;
  isOnDevice?: boolean;
}

/** The input with its stored facts, or else probed. */
export async function sourceFor(
  { slot }: Attempt,
  targets: Target[],
  stored: StoredPlan | undefined,
): Promise<Source> {
  const path = targets[0]?.conversion.input ?? "";
  if (stored?.facts) return { path, facts: stored.facts };
  return examine(
    slot.tools,
    path,
    targets.map(({ conversion }) => conversion.recipe),
    targets[0]?.workspace.open.bind(targets[0].workspace),
  );
}

/** The decode that these plans shared when it was cut. Undefined if this host would not have them share it. */
export function restoreDecode(
  plans: Plan[],
  { outputs, cuts }: StoredPlan["decodes"][number],
): Decode | undefined {
  const [sharers] = shareDecodes(plans);
  return sharers?.length === outputs.length ? { plans: sharers, ...cuts } : undefined;
}

/** How a job's outputs are made. It is decided once, and stored if other leases are to carry it on. */
export class JobPlan {
  readonly progress: JobProgress;
  /** What one output has measured, for the others. */
  readonly shared = new Map<string, unknown>();
  /** False once the fleet has had its tasks. */
  mayHandOver = true;
  /** The plan of a seekable MP4, for as long as that knows only the first minute of its source. */
  early: WebPlan | undefined;
  readonly #attempt: Attempt<JobLease>;
  readonly #outputs: Outputs;
  readonly #planned: PlannedOutput[];
  /** The names of the outputs for which the input was examined. */
  #examinedFor: string[] = [];
  readonly #stored: StoredPlan | undefined;
  /** Undefined until they have been cut. */
  #decodes: Decode[] | undefined;

  private constructor(
    attempt: Attempt<JobLease>,
    outputs: Outputs,
    planned: PlannedOutput[],
    stored?: StoredPlan,
  ) {
    this.#attempt = attempt;
    this.#outputs = outputs;
    this.#planned = planned;
    this.#stored = stored;
    this.early = planned.map(({ plan }) => plan).find(isSeekable);
    this.progress = new JobProgress(() => this.#pending.map(({ plan }) => plan));
  }

  /** Throws what a task of the job has failed with. */
  static async make(attempt: Attempt<JobLease>, outputs: Outputs): Promise<JobPlan> {
    const { lease, slot } = attempt;
    const failure = lease.returned?.failure;
    if (failure?.error) {
      if (failure.error.code === "INPUT_CHANGED") await lease.unsplit();
      throw new FleetError(failure.error.code, failure.error.message, failure.error);
    }
    const handedOver = lease.returned?.fingerprint;
    if (lease.spec.replace && handedOver && handedOver !== fingerprintOf(outputs.all))
      throw new FleetError("INPUT_CHANGED", `${lease.spec.input} changed while it was being read`);
    // Planning an MP4 reads the whole input, for which the viewer of its ladder cannot wait.
    const pending = outputs.pending.filter((target) => !ladderOf(target, outputs.pending));
    const found = lease.isResumed ? parsePlan(await lease.readPlan(), outputs.all) : undefined;
    const stored = pending.every(({ name }) => found?.outputs.includes(name)) ? found : undefined;
    // An output that is done still shapes the parts of those that shared its decode.
    const sharing = stored?.decodes.flatMap((decode) => decode.outputs) ?? [];
    const targets = outputs.all.filter((target) => pending.includes(target) || sharing.includes(target.name));

    if (!stored) await assertShortEnough(slot.tools, lease.spec, targets);
    let source = await sourceFor(attempt, targets, stored);
    const planned: PlannedOutput[] = [];
    for (const target of targets) {
      await outputs.try(target, async () => {
        try {
          const plan = await planOutput(slot.tools, source, target.conversion.recipe);
          source = plan.source;
          const copy = await planFromLadder(attempt, outputs, target, plan);
          planned.push(copy ? { target, plan: copy, withoutLadder: plan } : { target, plan });
        } catch (error) {
          if (!(target.isOptional && error instanceof FleetError && hasCode(error, "NO_USABLE_STREAM")))
            throw error;
          outputs.leaveOut(target, error);
        }
      });
    }
    const plan = new JobPlan(attempt, outputs, planned, stored);
    plan.#examinedFor = stored?.outputs ?? targets.map(({ name }) => name);
    // The tasks of a seekable MP4 stop short only for a viewer.
    if (failure && stored?.decodes.length && !plan.early)
      await plan.giveUpParts("a chunk could not be cut exactly");
    return plan;
  }

  get decodes(): Decode[] {
    return this.#decodes ?? [];
  }

  /** Outputs that are made by themselves come first, even before the others are cut, so that a poster is there early. */
  async next(): Promise<Step | undefined> {
    const shared = (
      this.#decodes?.map(({ plans }) => plans) ?? shareDecodes(this.#shareable(this.#planned))
    ).flat();
    // The quickest first, but each after any that it draws.
    const rank = ({ target }: PlannedOutput) => (target.soundFrom === undefined ? 0 : 1);
    const [alone] = this.#pending
      .filter(({ plan }) => !shared.includes(plan))
      .sort((a, b) => rank(a) - rank(b) || weightOf(a.plan) - weightOf(b.plan));
    if (alone) return { outputs: [alone] };
    if (!this.#decodes) {
      this.#decodes = await this.#cut();
      return this.next();
    }
    const decode = this.#decodes.find((decode) => this.inside(decode).length > 0);
    return decode && { outputs: this.inside(decode), decode };
  }

  /** The outputs of a decode that are still to be made. */
  inside({ plans }: Decode): PlannedOutput[] {
    return this.#pending.filter(({ plan }) => plans.includes(plan));
  }

  tasksOf(decode: Decode): Tasks {
    // What becomes of the sound depends on all of it.
    const tasks = tasksOf(decode).filter(({ chunk }) => chunk || !this.early);
    const plans = this.inside(decode).map(({ plan }) => plan);
    return new Tasks(this.#attempt, decode, plans, tasks);
  }

  /** Plans a seekable MP4 from all of its source, once no viewer waits for that. */
  async examineRest(): Promise<void> {
    const [[output], [decode], early] = [this.#planned, this.decodes, this.early];
    if (!output || !early) return;
    const plan = await planWhole(this.#attempt.slot.tools, early, output.target.conversion.recipe);
    output.plan = plan;
    this.early = undefined;
    this.mayHandOver = false;
    this.#decodes = decode ? [{ ...decode, plans: [plan] }] : [];
    if (decode && !isSeekable(plan)) await this.giveUpParts("its first minute is not like the rest");
  }

  /** Plans a job's one output anew from other facts, for which the fleet gets new tasks. */
  async revise(output: PlannedOutput, facts: MediaFacts, why: string): Promise<void> {
    const { lease, slot } = this.#attempt;
    const { target, plan } = output;
    output.plan = await planOutput(slot.tools, { ...plan.source, facts }, target.conversion.recipe);
    lease.report({ progress: 0 }, `encoded again: ${why}`);
    this.progress.restart();
    this.#decodes = this.decodes.map((decode) => ({
      ...decode,
      plans: shareDecodes([output.plan])[0] ?? decode.plans,
    }));
    this.mayHandOver = true;
    await this.store();
    await lease.unsplit();
    await target.workspace.empty();
    await target.workspace.checkpoints.clear();
  }

  /** Puts other plans in the place of some, in their outputs and their decodes. The cuts stay. */
  swap(others: Map<Plan, Plan>): void {
    const other = <P extends Plan>(plan: P) => (others.get(plan) ?? plan) as P;
    for (const output of this.#planned) output.plan = other(output.plan);
    for (const decode of this.decodes) {
      const [lead, ...rest] = decode.plans;
      decode.plans = [other(lead), ...rest.map(other)];
    }
  }

  async store(): Promise<StoredPlan> {
    const namesOf = (plans: Plan[]) =>
      this.#planned.filter(({ plan }) => plans.includes(plan)).map(({ target }) => target.name);
    const latest = this.#planned.findLast(({ target, isWhole }) => !target.soundFrom && !isWhole);
    const stored: StoredPlan = {
      format: 1,
      fingerprint: fingerprintOf(this.#outputs.all),
      outputs: this.#examinedFor,
      facts: latest && fileOf(latest.plan.source).facts,
      decodes: this.decodes.map(({ plans, ...cuts }) => ({ outputs: namesOf(plans), cuts })),
    };
    await this.#attempt.lease.storePlan(stored);
    return stored;
  }

  /** From now on, each output of this decode, or of any, is made by itself from the source. */
  async giveUpParts(why: string, decode?: Decode): Promise<void> {
    const { lease, context } = this.#attempt;
    context.log.info({ why }, "job is encoded whole instead of in chunks");
    lease.report({ progress: 0 }, `encoded whole: ${why}`);
    this.progress.restart();
    this.#decodes = this.decodes.filter((other) => decode && other !== decode);
    for (const output of decode ? this.inside(decode) : this.#pending) output.isWhole = true;
    await this.store();
    await lease.unsplit();
  }

  get #pending(): PlannedOutput[] {
    return this.#planned.filter(({ target }) => this.#outputs.pending.includes(target));
  }

  /** The plans of those that are made from the input, and may be made in parts. */
  #shareable(outputs: PlannedOutput[]): Plan[] {
    return outputs
      .filter(({ target, isWhole }) => !(isWhole || target.soundFrom || target.workspace.relabels))
      .map(({ plan }) => plan);
  }

  /** The decodes that are made in parts, each cut into its chunks. */
  async #cut(): Promise<Decode[]> {
    const { lease, slot } = this.#attempt;
    const isBack = this.#stored !== undefined && lease.returned?.fingerprint === this.#stored.fingerprint;
    const restored = this.#stored?.decodes.map((decode) => {
      const sharers = this.#planned.filter(({ target }) => decode.outputs.includes(target.name));
      return restoreDecode(
        sharers.map(({ plan }) => plan),
        decode,
      );
    });
    // Cuts by the clock cost nothing, and a viewer may need segments even after the parts have been given up.
    if (this.early) this.mayHandOver = !isBack || lease.returned?.failure !== undefined;
    else if (restored?.every((decode) => decode !== undefined)) {
      this.mayHandOver = !isBack;
      return restored;
    }

    const groups = shareDecodes(this.#shareable(this.#pending));
    if (groups.length === 0) return [];
    const most = Math.floor(mostChunks / groups.length);
    const limits = (await this.#isFreshAndUrgent()) ? { most, mostUnasked: 1 } : { most };
    const decodes: Decode[] = [];
    for (const plans of groups) {
      const cuts = await cutDecode(slot.tools, plans, limits);
      if (cuts) decodes.push({ plans, ...cuts });
    }
    return decodes;
  }

  /** Its chunks would only add the time of a join, unless an earlier job has left some. */
  async #isFreshAndUrgent(): Promise<boolean> {
    const { lease } = this.#attempt;
    if (lease.priority !== "urgent" || lease.isResumed) return false;
    return (await this.#attempt.checkpointTarget().workspace.checkpoints.list()).length === 0;
  }
}
