import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type OutputFacts, type ResolvedOptions } from "@ffleet/job";
import {
  hasFramesOf,
  hasOwnTimes,
  planWeb,
  runUpFor,
  videoStreams,
  type WebFiles,
  type WebPlan,
  webCommand,
} from "@ffleet/media";
import { type Encoded, type EncodeOptions, encodeInOnePass } from "../encode/pass.ts";
import { stageCues, undoUnaskedDefault, withCues } from "../encode/subtitles.ts";
import { joinSegments, readStreamPicture } from "../hls/stream-picture.ts";
import { indexFrames } from "../probe/ffprobe.ts";
import { sampleVideo } from "../probe/sample-video.ts";
import { CannotSplit } from "../tasks/cannot-split.ts";
import { checkContents } from "../verify/contents.ts";
import { describeOutput } from "../verify/describe.ts";
import { streamsOfFile } from "../verify/made-streams.ts";
import { verifyTracks } from "../verify/tracks.ts";
import { compareMp4 } from "../verify/video.ts";
import type { Preset } from "./preset.ts";
import { readVideoFiles } from "./video-files.ts";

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

/** Throws CannotSplit unless a joined file has every frame of the source, at its time. Returns how many. */
async function countJoined(tools: Tools, plan: WebPlan, path: string): Promise<number | undefined> {
  if (!plan.parts || !hasOwnTimes(plan.parts.decode, plan)) return undefined;
  const made = await indexFrames(tools, path, 0);
  if (hasFramesOf(plan, plan.parts.decode.chunks, made)) return made.frames;
  throw new CannotSplit("the joined frames are not at the source's times");
}

async function encode(tools: Tools, planned: WebPlan, options: EncodeOptions): Promise<Encoded> {
  if (planned.picture && "files" in planned.picture) await joinSegments(planned.picture, options.folder);
  const plan = await withCues(tools, planned);
  const { subtitles, warnings } = plan;
  await stageCues(tools, plan, options.folder);
  const encoded = await encodeInOnePass(tools, plan, webCommand(plan, options.threads), options);
  await undoUnaskedDefault(plan, encoded.path);
  return {
    ...encoded,
    frames: await countJoined(tools, plan, encoded.path),
    outcome: { subtitles, warnings },
  };
}

export const web: Preset<ResolvedOptions<"web">, WebPlan, WebFiles> = {
  sample: sampleVideo,
  async read(tools, options, purpose) {
    const { pictureFrom } = options;
    const picture = pictureFrom === undefined ? undefined : await readStreamPicture(pictureFrom, options);
    return { ...(await readVideoFiles(tools, options, purpose)), picture };
  },
  plan: planWeb,
  command: webCommand,
  encode,
  async relabel(tools, plan, { path }, options) {
    // ffmpeg cuts such a range out of the output, and with it the first keyframe of a copy.
    if (runUpFor(plan.source, plan.range?.start ?? 0) > 0)
      throw new FleetError("UNSUPPORTED", "the range is of a file that has no index");
    return encode(tools, { ...plan, picture: { path } }, options);
  },
  verify,
};
