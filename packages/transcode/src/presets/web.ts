import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type OutputFacts, type ResolvedOptions } from "@ffleet/job";
import {
  lostSubtitles,
  planWeb,
  videoStreams,
  type WebFiles,
  type WebPlan,
  webCommand,
  withRange,
} from "@ffleet/media";
import { type Encoded, encodeInOnePass } from "../encode/pass.ts";
import { joinSegments, readStreamPicture } from "../hls/stream-picture.ts";
import { sampleFirstFrames } from "../probe/sample-video.ts";
import { joinMp4 } from "../tasks/join-mp4.ts";
import { describeOutput } from "../verify/describe.ts";
import { verifyTracks } from "../verify/tracks.ts";
import type { Preset } from "./preset.ts";
import { readVideoFiles, stageSubtitles, stageWatermark } from "./video-files.ts";

async function verify(tools: Tools, plan: WebPlan, encoded: Encoded): Promise<OutputFacts> {
  // An MP4 understates the length of video whose last frames come at uneven times.
  const { output, warnings } = await verifyTracks(tools, plan, encoded, { understatesLengths: true });
  const found = videoStreams(output)[0]?.frameCount ?? 0;
  if (encoded.frames !== undefined && found !== encoded.frames) {
    throw new FleetError("VERIFY_FAILED", `the video came out with ${found} frames, not ${encoded.frames}`);
  }
  return describeOutput(plan, encoded, output, [...warnings, ...lostSubtitles(plan, output)]);
}

export const web: Preset<ResolvedOptions<"web">, WebPlan, WebFiles> = {
  sample: sampleFirstFrames,
  async read(tools, options) {
    const { pictureFrom } = options;
    const picture = pictureFrom === undefined ? undefined : await readStreamPicture(pictureFrom, options);
    return { ...(await readVideoFiles(tools, options)), picture };
  },
  plan: (context, options, files) => planWeb(withRange(context, options), options, files),
  async stage(tools, plan, folder) {
    await stageWatermark(tools, plan, folder);
    await stageSubtitles(plan, folder);
  },
  command: webCommand,
  async encode(tools, plan, options) {
    if (plan.picture) await joinSegments(plan.picture, options.folder);
    return encodeInOnePass(tools, plan, webCommand(plan, options.threads), options);
  },
  join: joinMp4,
  verify,
};
