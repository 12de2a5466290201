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

/** An output that a device can make, with its plans for the CPU and for the device. */
type Move = { output: PlannedOutput; software: Plan; plan: Plan };

function movesTo(device: Device, outputs: PlannedOutput[]): Move[] {
  return outputs.flatMap((output) => {
    const { plan: software, target } = output;
    const speed = hardwareSpeed(target.conversion.recipe);
    const isMoved = speed && !target.workspace.relabels && suitsDevice(software, device);
    return isMoved ? { output, software, plan: onDevice(software, device, speed) } : [];
  });
}

/** Only one encoder's chunks can be joined, so a device must make them all, on this host. The fleet may be quicker. */
async function isBetterInChunks(
  { context, lease, slot }: Attempt<JobLease>,
  jobPlan: JobPlan,
  { decode }: Step,
  moves: Move[],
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
  return moves.every(
    ({ software, plan: { cost } }) =>
      idleCores / software.cost.cpuPerSecond > Math.min(budget.cores, cost.maxCores) / cost.cpuPerSecond,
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
    const moves = movesTo(device, step.outputs);
    if (moves.length === 0 || (await isBetterInChunks(attempt, jobPlan, step, moves))) continue;
    const sessions = moves.reduce((sum, { plan }) => sum + (plan.video?.renditions.length ?? 0), 0);
    const release = context.hardware.claim(device, sessions);
    if (release) return { device, moves, release };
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

  const { device, moves, release } = claim;
  const { name } = device.encoder;
  const { mayHandOver } = jobPlan;
  lease.report({}, `the picture is encoded by ${name}`);
  for (const { output, plan } of moves) output.plan = plan;
  jobPlan.mayHandOver = false;
  attempt.patience = hangSeconds;
  const result = await run({ ...step, isOnDevice: true }).finally(release);
  attempt.patience = undefined;
  jobPlan.mayHandOver = mayHandOver;
  for (const { output, software, plan } of moves) if (output.plan === plan) output.plan = software;

  const failed = step.outputs.filter(({ deviceFailure }) => deviceFailure);
  const why = failed[0]?.deviceFailure;
  if (why === undefined) {
    context.hardware.noteSuccess(device);
    return result;
  }
  context.log.warn({ encoder: name, why }, "a hardware encode failed, and the job goes on with the CPU");
  context.hardware.noteFailure(device, lease.spec.input, why);
  jobPlan.restart(`encoded on the CPU, as ${name} failed: ${why}`);
  const folders = [
    ...failed.map(({ target }) => target),
    ...(step.decode ? [attempt.checkpointTarget()] : []),
  ];
  for (const { workspace } of folders) await workspace.empty();
  return result;
}
