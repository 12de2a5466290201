import type { ResolvedOptions } from "@ffleet/job";
import { type HlsPlan, hlsCommand, joinHlsCommand, planHls, type VideoFiles, withRange } from "@ffleet/media";
import { Passes } from "../encode/pass.ts";
import { encodeHls } from "../hls/encode-hls.ts";
import { readLadder } from "../hls/read-ladder.ts";
import { sampleForHls } from "../probe/sample-video.ts";
import { describeOutput } from "../verify/describe.ts";
import { verifyTracks } from "../verify/tracks.ts";
import type { Preset } from "./preset.ts";
import { readVideoFiles, stageWatermark } from "./video-files.ts";

export const hls: Preset<ResolvedOptions<"hls">, HlsPlan, VideoFiles> = {
  sample: sampleForHls,
  read: readVideoFiles,
  plan: (context, options, files) => planHls(withRange(context, options), options, files),
  stage: stageWatermark,
  command: hlsCommand,
  encode: (tools, plan, options) =>
    encodeHls(new Passes(tools, plan, options), plan, hlsCommand(plan, options.threads), options),
  join: (tools, plan, { decode, files }, options) =>
    encodeHls(new Passes(tools, plan, options), plan, joinHlsCommand(decode, plan, files), options),
  async verify(tools, plan, encoded) {
    const read = () => readLadder(tools, plan, encoded.path);
    const { output, warnings } = await verifyTracks(tools, plan, encoded, { read });
    return describeOutput(plan, encoded, output, warnings);
  },
};
