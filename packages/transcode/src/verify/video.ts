import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type OutputFacts, type Warning } from "@ffleet/job";
import {
  checkCeiling,
  checkCues,
  checkFrames,
  checkMp4Chapters,
  checkTimes,
  type Extents,
  framesDue,
  lostLabels,
  lostSideData,
  videoStreams,
  type WebPlan,
  windowOf,
} from "@ffleet/media";
import type { Encoded } from "../encode/pass.ts";
import { countFrames, tallyPackets } from "../probe/ffprobe.ts";
import { type Verified, verifyMedia } from "./media.ts";

/** Counts packets. Only where the output has fewer is the source decoded again, as not every packet is a frame. */
async function missingFrames(
  tools: Tools,
  plan: WebPlan,
  { damage }: Encoded,
  made: number,
  extents: Extents,
) {
  const { source, range, video } = plan;
  const packets = extents.get(video.stream.index)?.packets ?? 0;
  // A frame at either end of a range may fall to either side.
  const found = made + (range ? 2 : 0);
  // A ladder's rung has a rate of its own.
  if (plan.picture || found >= framesDue(video.stream, packets)) return [];
  const decoded = await countFrames(tools, source, video.stream.index, windowOf(source.facts, range));
  return checkFrames(video.stream, { packets, decoded, made: found, isDamaged: damage.errors > 0 });
}

/** Holds an MP4 to its source. Returns warnings of what it lacks, and throws VERIFY_FAILED if that is much. */
async function compareMp4(
  tools: Tools,
  plan: WebPlan,
  encoded: Encoded,
  { output, extents }: Verified,
): Promise<Warning[]> {
  const found = videoStreams(output)[0]?.frameCount ?? 0;
  if (encoded.frames !== undefined && found !== encoded.frames)
    throw new FleetError("VERIFY_FAILED", `the video came out with ${found} frames, not ${encoded.frames}`);
  const frames = await missingFrames(tools, plan, encoded, found, extents);
  checkTimes(plan, output, extents);
  checkMp4Chapters(plan, output);
  const { ceiling } = plan.video.renditions[0];
  if (plan.subtitles.length > 0 || ceiling) {
    const made = (await tallyPackets(tools, { path: encoded.path, facts: output })).extents;
    const texts = output.streams.filter(({ kind }) => kind === "subtitle");
    checkCues(
      plan,
      extents,
      texts.map(({ index }) => made.get(index)?.packets ?? 0),
    );
    if (ceiling) checkCeiling("the video", { bytes: made.get(0)?.peakBytes ?? 0, seconds: 0 }, ceiling);
  }
  return [...frames, ...lostSideData(plan, output), ...lostLabels(plan, output)];
}

export function verifyMp4(tools: Tools, planned: WebPlan, encoded: Encoded): Promise<OutputFacts> {
  const plan = { ...planned, ...encoded.outcome };
  const check = (verified: Verified) => compareMp4(tools, plan, encoded, verified);
  // An MP4 understates the length of video whose last frames come at uneven times.
  return verifyMedia(tools, plan, encoded, { check, understatesLengths: true });
}
