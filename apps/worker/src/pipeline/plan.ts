import { FleetError, hasCode } from "@ffleet/job";
import type { JobLease } from "@ffleet/queue";
import {
  type Cuts,
  cutDecode,
  type Decode,
  examine,
  fileOf,
  isSeekable,
  type MediaFacts,
  type Plan,
  planOutput,
  planWhole,
  type Sharers,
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

/** A decode that has whichever plans its outputs have now. The cuts stay when those change. */
export interface PlannedDecode extends Decode {
  outputs: PlannedOutput[];
}

/** The outputs to make next: those that are joined from a decode's parts, or one by itself. */
export interface Step {
  outputs: PlannedOutput[];
  decode?: PlannedDecode;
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

/** The groups of these outputs that can share a decode. */
function groupsOf(outputs: PlannedOutput[]): PlannedOutput[][] {
  const groups = shareDecodes(outputs.map(({ plan }) => plan));
  return groups.map((plans) => plans.flatMap((plan) => outputs.filter((output) => output.plan === plan)));
}

const plansOf = (group: PlannedOutput[]) => group.map(({ plan }) => plan) as Sharers;

function decodeOf(outputs: PlannedOutput[], cuts: Cuts): PlannedDecode {
  return {
    ...cuts,
    outputs,
    get plans() {
      return plansOf(outputs);
    },
  };
}

/** A decode as it was when it was cut. Undefined if this host would not have its outputs share it. */
export function restoreDecode(planned: PlannedOutput[], { outputs, cuts }: StoredPlan["decodes"][number]) {
  const [group] = groupsOf(planned.filter(({ target }) => outputs.includes(target.name)));
  return group?.length === outputs.length ? decodeOf(group, cuts) : undefined;
}

/** How a job's outputs are made. It is decided once, and stored if other leases are to carry it on. */
export class JobPlan {
  readonly progress = new JobProgress(() => this.#pending.map(({ plan }) => plan));
  /** What one output has measured, for the others. */
  readonly shared = new Map<string, unknown>();
  /** False once the fleet has had its tasks. */
  mayHandOver = true;
  /** The plan of a seekable MP4, for as long as that knows only the first minute of its source. */
  early: WebPlan | undefined;
  readonly #attempt: Attempt<JobLease>;
  readonly #outputs: Outputs;
  readonly #planned: PlannedOutput[] = [];
  /** The names of the outputs for which the input was examined. */
  #examinedFor: string[] = [];
  #stored: StoredPlan | undefined;
  /** Undefined until they have been cut. */
  #decodes: PlannedDecode[] | undefined;

  private constructor(attempt: Attempt<JobLease>, outputs: Outputs) {
    this.#attempt = attempt;
    this.#outputs = outputs;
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
    const jobPlan = new JobPlan(attempt, outputs);
    for (const target of targets) {
      await outputs.try(target, async () => {
        try {
          const plan = await planOutput(slot.tools, source, target.conversion.recipe);
          source = plan.source;
          const copy = await planFromLadder(attempt, outputs, target, plan);
          jobPlan.#planned.push(copy ? { target, plan: copy, withoutLadder: plan } : { target, plan });
        } catch (error) {
          if (!(target.isOptional && error instanceof FleetError && hasCode(error, "NO_USABLE_STREAM")))
            throw error;
          outputs.leaveOut(target, error);
        }
      });
    }
    jobPlan.#stored = stored;
    jobPlan.#examinedFor = stored?.outputs ?? targets.map(({ name }) => name);
    jobPlan.early = jobPlan.#planned.map(({ plan }) => plan).find(isSeekable);
    // The tasks of a seekable MP4 stop short only for a viewer.
    if (failure && stored?.decodes.length && !jobPlan.early)
      await jobPlan.giveUpParts("a chunk could not be cut exactly");
    return jobPlan;
  }

  get decodes(): PlannedDecode[] {
    return this.#decodes ?? [];
  }

  /** Outputs that are made by themselves come first, even before the others are cut, so that a poster is there early. */
  async next(): Promise<Step | undefined> {
    const shared = (this.#decodes?.map(({ outputs }) => outputs) ?? this.#groups(this.#planned)).flat();
    // The quickest first, but each after any that it draws.
    const rank = ({ target }: PlannedOutput) => (target.soundFrom === undefined ? 0 : 1);
    const [alone] = this.#pending
      .filter((output) => !shared.includes(output))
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
  inside({ outputs }: PlannedDecode): PlannedOutput[] {
    return this.#pending.filter((output) => outputs.includes(output));
  }

  tasksOf(decode: PlannedDecode): Tasks {
    // What becomes of the sound depends on all of it.
    const tasks = tasksOf(decode).filter(({ chunk }) => chunk || !this.early);
    const plans = this.inside(decode).map(({ plan }) => plan);
    return new Tasks(this.#attempt, decode, plans, tasks);
  }

  /** Plans a seekable MP4 from all of its source, once no viewer waits for that. */
  async examineRest(): Promise<void> {
    const [[output], early] = [this.#planned, this.early];
    if (!output || !early) return;
    output.plan = await planWhole(this.#attempt.slot.tools, early, output.target.conversion.recipe);
    this.early = undefined;
    this.mayHandOver = false;
    this.#decodes ??= [];
    if (this.#decodes.length > 0 && !isSeekable(output.plan))
      await this.giveUpParts("its first minute is not like the rest");
  }

  /** Notes in the job's log why its work begins again. */
  restart(why: string): void {
    this.#attempt.lease.report({ progress: 0 }, why);
    this.progress.restart();
  }

  /** Plans a job's one output anew from other facts, for which the fleet gets new tasks. */
  async revise(output: PlannedOutput, facts: MediaFacts, why: string): Promise<void> {
    const { lease, slot } = this.#attempt;
    const { target, plan } = output;
    output.plan = await planOutput(slot.tools, { ...plan.source, facts }, target.conversion.recipe);
    this.restart(`encoded again: ${why}`);
    this.mayHandOver = true;
    await this.store();
    await lease.unsplit();
    await target.workspace.empty();
    await target.workspace.checkpoints.clear();
  }

  async store(): Promise<StoredPlan> {
    const latest = this.#planned.findLast(({ target, isWhole }) => !target.soundFrom && !isWhole);
    const stored: StoredPlan = {
      format: 1,
      fingerprint: fingerprintOf(this.#outputs.all),
      outputs: this.#examinedFor,
      facts: latest && fileOf(latest.plan.source).facts,
      decodes: this.decodes.map(({ outputs, chunks, isSteady }) => ({
        outputs: outputs.map(({ target }) => target.name),
        cuts: { chunks, isSteady },
      })),
    };
    await this.#attempt.lease.storePlan(stored);
    return stored;
  }

  /** From now on, each output of this decode, or of any, is made by itself from the source. */
  async giveUpParts(why: string, decode?: PlannedDecode): Promise<void> {
    const { lease, context } = this.#attempt;
    context.log.info({ why }, "job is encoded whole instead of in chunks");
    this.restart(`encoded whole: ${why}`);
    this.#decodes = this.decodes.filter((other) => decode && other !== decode);
    for (const output of decode ? this.inside(decode) : this.#pending) output.isWhole = true;
    await this.store();
    await lease.unsplit();
  }

  get #pending(): PlannedOutput[] {
    return this.#planned.filter(({ target }) => this.#outputs.pending.includes(target));
  }

  /** The groups of those that are made from the input, and may be made in parts. */
  #groups(outputs: PlannedOutput[]): PlannedOutput[][] {
    return groupsOf(
      outputs.filter(({ target, isWhole }) => !(isWhole || target.soundFrom || target.workspace.relabels)),
    );
  }

  /** The decodes that are made in parts, each cut into its chunks. */
  async #cut(): Promise<PlannedDecode[]> {
    const { lease, slot } = this.#attempt;
    const isBack = this.#stored !== undefined && lease.returned?.fingerprint === this.#stored.fingerprint;
    const restored = this.#stored?.decodes.map((decode) => restoreDecode(this.#planned, decode));
    // Cuts by the clock cost nothing, and a viewer may need segments even after the parts have been given up.
    if (this.early) this.mayHandOver = !isBack || lease.returned?.failure !== undefined;
    else if (restored?.every((decode) => decode !== undefined)) {
      this.mayHandOver = !isBack;
      return restored;
    }

    const groups = this.#groups(this.#pending);
    if (groups.length === 0) return [];
    const most = Math.floor(mostChunks / groups.length);
    const limits = (await this.#isFreshAndUrgent()) ? { most, mostUnasked: 1 } : { most };
    const decodes: PlannedDecode[] = [];
    for (const group of groups) {
      const cuts = await cutDecode(slot.tools, plansOf(group), limits);
      if (cuts) decodes.push(decodeOf(group, cuts));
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
