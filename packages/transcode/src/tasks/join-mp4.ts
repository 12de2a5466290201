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
  if (!hasFramesOf(plan, decode.chunks, await indexFrames(tools, joined.path, 0))) {
    throw new CannotSplit("the joined frames are not at the source's times");
  }
  return { ...joined, frames: frameTotal(decode.chunks) };
}
