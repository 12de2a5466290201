import type { Limits } from "@ffleet/ffmpeg";
import type { Plan } from "@ffleet/transcode";

/** The longest media that ffleet takes, assumed where a file does not state its length. */
const longestSeconds = 48 * 3600;

/**
 * Generous on purpose: a timeout that fires on a healthy encode wastes hours three times over, while the
 * no-progress watchdog catches a stuck one early.
 */
export function limitsFor(
  set: Partial<Limits>,
  plan?: Pick<Plan, "mediaSeconds" | "cost">,
  spentSeconds = 0,
): Limits {
  const perSecond = 10 * (plan?.cost.cpuPerSecond ?? 0);
  return {
    timeout:
      set.timeout ?? spentSeconds + 600 + (plan?.mediaSeconds ?? longestSeconds) * Math.max(2, perSecond),
    // A slow encoder may take in seconds of video before it puts out a frame.
    noProgressTimeout: set.noProgressTimeout ?? Math.max(60, perSecond),
  };
}
