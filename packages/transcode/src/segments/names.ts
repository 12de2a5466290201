import { createHash } from "node:crypto";
import type { Installation } from "@ffleet/ffmpeg";
import { segmentsPart, type WebPlan } from "@ffleet/media";

/** The name of the header that a plan's segments share. It is the same on every host that would make the same stream. */
export function initName({ version, configuration }: Installation, plan: WebPlan): string {
  const identity = JSON.stringify([
    version,
    [...configuration].sort(),
    segmentsPart(plan, { from: 0, to: 1 }),
  ]);
  return `segment-${createHash("sha256").update(identity).digest("hex").slice(0, 16)}-init.mp4`;
}

/** The name or the path of a segment, from that of its header. */
export function segmentName(init: string, segment: number): string {
  return init.replace(/init\.mp4$/, `${segment}.m4s`);
}
