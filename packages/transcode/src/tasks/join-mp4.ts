import type { Tools } from "@ffleet/ffmpeg";
import { frameTotal, hasFramesOf, hasOwnTimes, joinWebCommand, type WebPlan } from "@ffleet/media";
import { type Encoded, type EncodeOptions, encodeInOnePass } from "../encode/pass.ts";
import type { Joining } from "../presets/preset.ts";
import { indexFrames } from "../probe/ffprobe.ts";
import { CannotSplit } from "./cannot-split.ts";

/** Throws CannotSplit unless the file has every frame of the source, at its time. A ladder's rung has other times. */
export async function joinMp4(
  tools: Tools,
  plan: WebPlan,
  { decode, files }: Joining,
  options: EncodeOptions,
): Promise<Encoded> {
  const joined = await encodeInOnePass(tools, plan, joinWebCommand(decode, plan, files), options);
  if (!hasOwnTimes(decode, plan)) return joined;
  const { chunks } = decode;
  const made = await indexFrames(tools, joined.path, 0);
  // Where the source does not time its frames, their number must do, less two that a decoder may hold back.
  const isTimed = chunks.every(({ digest }) => digest !== undefined);
  if (
    isTimed
      ? !hasFramesOf(plan, chunks, made)
      : !made.times() || Math.abs(frameTotal(chunks) - made.frames) > 2
  )
    throw new CannotSplit("the joined frames are not at the source's times");
  return { ...joined, frames: made.frames };
}
