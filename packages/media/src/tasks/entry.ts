import { type Keyframe, tickOf } from "../probe/frame-index.ts";
import type { VideoPlan } from "./decode.ts";

/** The latest keyframe from which the frame at `from` comes out as it does when all is decoded. */
export function entryFor(plan: VideoPlan, keyframes: Keyframe[], from: number): number {
  // A deinterlacer looks at the frame before.
  const needed = plan.video.deinterlacing?.length ? from - 1 : from;
  const latest = keyframes.findLastIndex(({ pts }) => pts <= needed);
  // Decoders complain for a while after an open keyframe, which inside the chunk would pass for damage.
  return Math.max(0, keyframes[latest]?.isOpen ? latest - 1 : latest);
}

/** The time to ask for, so that decoding begins at this keyframe and as little before it as can be. */
export function seekTime(
  { source, video }: VideoPlan,
  keyframe: Keyframe,
  next: Keyframe | undefined,
): number {
  const tick = tickOf(video.stream.timeBase);
  const { container } = source.facts;
  if (container === "mov") return keyframe.pts * tick;
  // With no index, a seek lands on any packet near that time.
  if (container === "mpegts") return keyframe.dts * tick - 0.5;
  if (container !== "matroska") return keyframe.dts * tick;
  // Where frames are reordered ffmpeg aims 3/23 s early, which would cost a whole group of pictures.
  return Math.min(keyframe.pts * tick + 0.14, ((next?.pts ?? Infinity) - 1) * tick);
}
