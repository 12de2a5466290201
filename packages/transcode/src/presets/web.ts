import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type ResolvedOptions } from "@ffleet/job";
import {
  hasFramesOf,
  hasOwnTimes,
  planWeb,
  runUpFor,
  unaskedDefaults,
  type WebFiles,
  type WebPlan,
  webCommand,
} from "@ffleet/media";
import { type Encoded, type EncodeOptions, encodeInOnePass } from "../encode/pass.ts";
import { stageCues, withCues } from "../encode/subtitles.ts";
import { joinSegments, readStreamPicture } from "../hls/stream-picture.ts";
import { indexFrames } from "../probe/ffprobe.ts";
import { patchFile } from "../probe/read-file.ts";
import { sampleVideo } from "../probe/sample-video.ts";
import { CannotSplit } from "../tasks/cannot-split.ts";
import { verifyMp4 } from "../verify/video.ts";
import type { Preset } from "./preset.ts";
import { readVideoFiles } from "./video-files.ts";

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
  await patchFile(encoded.path, (made) => unaskedDefaults(made, subtitles));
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
  verify: verifyMp4,
};
