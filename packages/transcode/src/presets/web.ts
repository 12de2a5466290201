import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type OutputFacts, type ResolvedOptions } from "@ffleet/job";
import {
  planWeb,
  runUpFor,
  videoStreams,
  type WebFiles,
  type WebPlan,
  webCommand,
  withRange,
} from "@ffleet/media";
import { type Encoded, type EncodeOptions, encodeInOnePass } from "../encode/pass.ts";
import { withMp4Subtitles } from "../encode/subtitles.ts";
import { joinSegments, readStreamPicture } from "../hls/stream-picture.ts";
import { sampleVideo } from "../probe/sample-video.ts";
import { joinMp4 } from "../tasks/join-mp4.ts";
import { checkContents } from "../verify/contents.ts";
import { describeOutput } from "../verify/describe.ts";
import { streamsOfFile } from "../verify/made-streams.ts";
import { verifyTracks } from "../verify/tracks.ts";
import { compareMp4 } from "../verify/video.ts";
import type { Preset } from "./preset.ts";
import { readVideoFiles, stageVideoFiles } from "./video-files.ts";

async function verify(tools: Tools, planned: WebPlan, encoded: Encoded): Promise<OutputFacts> {
  const plan = { ...planned, ...encoded.outcome };
  // An MP4 understates the length of video whose last frames come at uneven times.
  const verified = await verifyTracks(tools, plan, encoded, { understatesLengths: true });
  const { output, warnings } = verified;
  const found = videoStreams(output)[0]?.frameCount ?? 0;
  if (encoded.frames !== undefined && found !== encoded.frames) {
    throw new FleetError("VERIFY_FAILED", `the video came out with ${found} frames, not ${encoded.frames}`);
  }
  const lacking = await compareMp4(tools, plan, encoded, verified);
  await checkContents(tools, verified.done, encoded, await streamsOfFile(encoded.path, output));
  return describeOutput(plan, encoded, output, [...warnings, ...lacking]);
}

async function encode(tools: Tools, plan: WebPlan, options: EncodeOptions): Promise<Encoded> {
  if (plan.picture && "files" in plan.picture) await joinSegments(plan.picture, options.folder);
  return withMp4Subtitles(tools, plan, options.folder, (plan) =>
    encodeInOnePass(tools, plan, webCommand(plan, options.threads), options),
  );
}

export const web: Preset<ResolvedOptions<"web">, WebPlan, WebFiles> = {
  sample: sampleVideo,
  async read(tools, options, purpose) {
    const { pictureFrom } = options;
    const picture = pictureFrom === undefined ? undefined : await readStreamPicture(pictureFrom, options);
    return { ...(await readVideoFiles(tools, options, purpose)), picture };
  },
  plan: planWeb,
  stage: stageVideoFiles,
  command: webCommand,
  encode,
  async relabel(tools, plan, earlier, options) {
    // ffmpeg cuts such a range out of the output, and with it the first keyframe of a copy.
    if (runUpFor(plan.source, plan.range?.start ?? 0) > 0)
      throw new FleetError("UNSUPPORTED", "the range is of a file that has no index");
    return encode(tools, { ...plan, picture: { path: earlier.path } }, options);
  },
  join: (tools, plan, parts, options) =>
    withMp4Subtitles(tools, plan, options.folder, (plan) => joinMp4(tools, plan, parts, options)),
  verify,
};
