import { isUrl } from "@ffleet/job";
import { stagingLocation } from "@ffleet/storage";
import {
  chunkOf,
  initName,
  isNeededElsewhere,
  nextRange,
  type SegmentRange,
  segmentAt,
  type WebPlan,
} from "@ffleet/transcode";
import type { Attempt } from "../attempt/attempt.ts";
import type { Steering, Tasks } from "./tasks.ts";

// The viewers of a seekable MP4 play its checkpoints. They change only the order and the size of its tasks.

/** How long segments outlast their MP4, beyond the time it takes to watch. */
const slackSeconds = 3600;

export async function hasViewer({ lease }: Attempt): Promise<boolean> {
  return (await lease.readFocus())?.isPresent === true;
}

/** Tells viewers where the segments will be, and has each task make those that they need next. */
export function followViewers(attempt: Attempt, tasks: Tasks, plan: WebPlan): Steering {
  const { lease, slot, context } = attempt;
  const { workspace, destination } = attempt.checkpointTarget();
  if (!isUrl(destination.location)) {
    const folder = stagingLocation(destination.location, workspace.checkpoints.name);
    lease.report({ preview: `${folder}/${initName(context.host.installation, plan)}` });
  }
  const findViewers = async () =>
    (await lease.readFocus())?.seconds.map((time) => segmentAt(plan, time + 0.01)) ?? [];
  let range: SegmentRange | undefined;
  let beganUrgent = false;
  return {
    async choose() {
      const [viewers] = await Promise.all([findViewers(), tasks.findMissing()]);
      beganUrgent = slot.isUrgent;
      range = nextRange(tasks.picturesMade, viewers, tasks.all[0]?.parts.length ?? 1);
      return range && { chunk: chunkOf(plan, range), hasSound: false };
    },
    async shouldLeave() {
      const [viewers, made] = [await findViewers(), tasks.picturesMade];
      // A run keeps the threads that it began with, and an urgent one gets more.
      const isTooSlow = slot.isUrgent && !beganUrgent && viewers.some((viewer) => !made[viewer]);
      return isTooSlow || (range !== undefined && isNeededElsewhere(made, viewers, range));
    },
  };
}

/** Leaves the segments to the sweeper, if anyone may still be playing them. */
export async function keepForViewers(attempt: Attempt, { mediaSeconds = 0 }: WebPlan): Promise<void> {
  if (!(await attempt.lease.readFocus())) return;
  const { workspace, destination } = attempt.checkpointTarget();
  const { name } = workspace.checkpoints;
  const keepMs = (mediaSeconds + slackSeconds) * 1000;
  await attempt.lease.noteStaging({ output: destination.location, name, isCheckpoint: true, keepMs });
  workspace.keepCheckpoints();
}
