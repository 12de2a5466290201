import { hasCode, LeftAlone } from "@ffleet/job";
import { type JobLease, listWorkers } from "@ffleet/queue";
import {
  CannotSplit,
  CopyFailed,
  type Device,
  hardwareSpeed,
  onDevice,
  type Plan,
  suitsDevice,
} from "@ffleet/transcode";
import { hangSeconds } from "../abilities/hardware-trials.ts";
import type { Attempt } from "../attempt/attempt.ts";
import { unlessStuck } from "../attempt/timeouts.ts";
import type { JobPlan, PlannedOutput, Step } from "./plan.ts";

/** Whether the CPU may succeed where a device has met this error. */
export function mayBeDevicesFault(error: unknown): boolean {
  if (error instanceof CannotSplit || error instanceof LeftAlone) return true;
  const isEncoders = hasCode(
    error,
    "FFMPEG_FAILED",
    "VERIFY_FAILED",
    "NO_PROGRESS",
    "TIMEOUT",
    "INPUT_TRUNCATED",
  );
  return isEncoders && !(error instanceof CopyFailed);
}

/** For each plan of these outputs that a device can carry out, the plan with which it does. */
function plansOn(device: Device, outputs: PlannedOutput[]): Map<Plan, Plan> {
  const moved = new Map<Plan, Plan>();
  for (const { plan, target } of outputs) {
    const speed = hardwareSpeed(target.conversion.recipe);
    if (speed && !target.workspace.relabels && suitsDevice(plan, device))
      moved.set(plan, onDevice(plan, device, speed));
  }
  return moved;
}

/** Only one encoder's chunks can be joined, so a device must make them all, on this host. The fleet may be quicker. */
async function isBetterInChunks(
  { context, lease, slot }: Attempt<JobLease>,
  jobPlan: JobPlan,
  { decode }: Step,
  moved: Map<Plan, Plan>,
): Promise<boolean> {
  if (!decode || decode.chunks.length === 1) return false;
  const tasks = jobPlan.tasksOf(decode);
  await tasks.findMissing();
  if (tasks.picturesMade.includes(true)) return true;
  if (lease.isResumed || slot.isUrgent) return false;
  const { name, budget } = context.host;
  const peers = (await listWorkers(context.store)).filter(
    (peer) => peer.name !== name && peer.state === "ready",
  );
  const idleCores = peers.reduce((sum, { cores, coresInUse }) => sum + cores - coresInUse, 0);
  return [...moved].every(
    ([{ cost: software }, { cost }]) =>
      idleCores / software.cpuPerSecond > Math.min(budget.cores, cost.maxCores) / cost.cpuPerSecond,
  );
}

/** The first device that suits a step and has the sessions free, which it then holds. */
async function claimDevice(attempt: Attempt<JobLease>, jobPlan: JobPlan, step: Step) {
  const { slot, context } = attempt;
  const lead = step.outputs.find(
    ({ plan, target }) => plan.video?.renditions[0].encoder && hardwareSpeed(target.conversion.recipe),
  )?.plan.video;
  if (!lead || step.outputs.some(({ deviceFailure }) => deviceFailure)) return undefined;
  for (const device of await unlessStuck(context.hardware.devicesFor(lead.codec, slot), slot)) {
    const moved = plansOn(device, step.outputs);
    if (moved.size === 0 || (await isBetterInChunks(attempt, jobPlan, step, moved))) continue;
    const sessions = [...moved.keys()].reduce((sum, { video }) => sum + (video?.renditions.length ?? 0), 0);
    const release = context.hardware.claim(device, sessions);
    if (release) return { device, moved, release };
  }
  return undefined;
}

/** Runs a step on one of this host's devices if it can, and else as planned. No step waits for a session. */
export async function withDevice<T>(
  attempt: Attempt<JobLease>,
  jobPlan: JobPlan,
  step: Step,
  run: (step: Step) => Promise<T>,
): Promise<T> {
  const { lease, context } = attempt;
  const claim =
    context.host.settings.FFLEET_HARDWARE !== "off" && (await claimDevice(attempt, jobPlan, step));
  if (!claim) return run(step);

  const { device, moved, release } = claim;
  const { name } = device.encoder;
  const { mayHandOver } = jobPlan;
  lease.report({}, `the picture is encoded by ${name}`);
  jobPlan.swap(moved);
  jobPlan.mayHandOver = false;
  attempt.patience = hangSeconds;
  const result = await run({ ...step, isOnDevice: true }).finally(release);
  attempt.patience = undefined;
  jobPlan.mayHandOver = mayHandOver;
  jobPlan.swap(new Map(Array.from(moved, ([software, plan]) => [plan, software])));

  const failed = step.outputs.filter(({ deviceFailure }) => deviceFailure);
  const why = failed[0]?.deviceFailure;
  if (why === undefined) {
    context.hardware.noteSuccess(device);
    return result;
  }
  context.log.warn({ encoder: name, why }, "a hardware encode failed, and the job goes on with the CPU");
  context.hardware.noteFailure(device, lease.spec.input, why);
  lease.report({ progress: 0 }, `encoded on the CPU, as ${name} failed: ${why}`);
  jobPlan.progress.restart();
  const folders = [
    ...failed.map(({ target }) => target),
    ...(step.decode ? [attempt.checkpointTarget()] : []),
  ];
  for (const { workspace } of folders) await workspace.empty();
  return result;
}
