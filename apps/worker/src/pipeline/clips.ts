import { FleetError } from "@ffleet/job";
import { JobLease, type Lease } from "@ffleet/queue";
import {
  clipsCost,
  type Encoded,
  encodeClips,
  hasClips,
  type Plan,
  prepareClip,
  verifyClip,
} from "@ffleet/transcode";
import { Attempt, type Report } from "../attempt/attempt.ts";
import { type Located, locate } from "../attempt/locate.ts";
import type { WorkerContext } from "../context.ts";
import type { Slot } from "../slots/slot.ts";
import { Outputs } from "./outputs.ts";

/** A job so short that starting a process would cost more than its conversion. */
export interface Clip {
  lease: JobLease;
  located: Located;
  plan: Plan;
}

/** Undefined for whatever should run by itself: urgent work, remote work, work with its own timeout or limits, a second try. */
export async function asClip(lease: Lease, { host }: WorkerContext, slot: Slot): Promise<Clip | undefined> {
  if (!(lease instanceof JobLease) || !hasClips(lease.spec.preset) || lease.priority === "urgent")
    return undefined;
  if (
    lease.spec.outputs ||
    lease.spec.edit ||
    lease.spec.limits ||
    lease.attempt > 1 ||
    lease.activity.runsAlone ||
    lease.spec.timeout !== undefined
  )
    return undefined;
  if (host.storage.hasRemoteFiles(lease.spec)) return undefined;
  const [located] = await locate(host, lease, slot.stopped).catch(() => []);
  const plan = located && (await prepareClip(host.installation, located.conversion));
  return located && plan && { lease, located, plan };
}

/** One ffmpeg run for several clips. It starts when each has either joined it or ended without. */
class SharedRun {
  readonly #undecided: Set<Clip>;
  readonly #members: { plan: Plan; folder: string }[] = [];
  readonly #outputs: Promise<Encoded[]>;
  #start = () => {};

  constructor(clips: Clip[], slot: Slot) {
    this.#undecided = new Set(clips);
    this.#outputs = new Promise<void>((resolve) => {
      this.#start = resolve;
    }).then(() => this.#run(slot));
  }

  /** Undefined if the run failed, for which any of the clips may be to blame. */
  async join(clip: Clip, folder: string): Promise<Encoded | undefined> {
    const index = this.#members.push({ plan: clip.plan, folder }) - 1;
    this.decided(clip);
    return (await this.#outputs)[index];
  }

  decided(clip: Clip): void {
    if (this.#undecided.delete(clip) && this.#undecided.size === 0) this.#start();
  }

  async #run(slot: Slot): Promise<Encoded[]> {
    const members = this.#members;
    if (members.length === 0) return [];
    try {
      const cost = clipsCost(members.map(({ plan }) => plan));
      return await slot.withGrant(cost, async () => {
        const outputs = await encodeClips(slot.tools, members);
        slot.windUp();
        return outputs;
      });
    } catch (error) {
      if (error instanceof FleetError && !slot.tools.stopReason) return [];
      throw error;
    }
  }
}

/** A clip that fails or cannot be verified is handed back, and the ordinary pipeline then finds its error. */
async function makeClip(attempt: Attempt<JobLease>, clip: Clip, run: SharedRun): Promise<Report> {
  const outputs = await Outputs.find(attempt, await attempt.locate([clip.located]));
  const [target] = outputs.pending;
  if (!target) return outputs.conclude();
  await target.workspace.assertWritable();

  const encoded = target.workspace.relabels ? undefined : await run.join(clip, await target.workspace.open());
  const facts = encoded && (await verifyClip(clip.plan, encoded));
  if (encoded && facts) {
    await outputs.publish(target, encoded.path, facts);
    return outputs.conclude();
  }
  attempt.lease.report({ runsAlone: true });
  return () =>
    attempt.lease.handBack("it could not be made in a batch of short files, and will run on its own");
}

/** Each stays its own job, with its own lease, checks and report. */
export async function runClips(clips: Clip[], context: WorkerContext, slot: Slot): Promise<void> {
  const run = new SharedRun(clips, slot);
  await Promise.all(
    clips.map((clip) =>
      new Attempt(context, clip.lease, slot).run((attempt) =>
        makeClip(attempt, clip, run).finally(() => run.decided(clip)),
      ),
    ),
  );
}
