import type { ResolvedOptions } from "@ffleet/job";
import { type HlsPlan, hlsCommand, joinHlsCommand, planHls, type VideoFiles, withRange } from "@ffleet/media";
import { encodeHls, relabelHls } from "../hls/encode-hls.ts";
import { sampleForHls } from "../probe/sample-video.ts";
import { verifyLadder } from "../verify/ladder.ts";
import type { Preset } from "./preset.ts";
import { readVideoFiles, stageVideoFiles } from "./video-files.ts";

export const hls: Preset<ResolvedOptions<"hls">, HlsPlan, VideoFiles> = {
  sample: sampleForHls,
  read: readVideoFiles,
  plan: planHls,
  stage: stageVideoFiles,
  command: hlsCommand,
  encode: (tools, plan, options) => encodeHls(tools, plan, hlsCommand(plan, options.threads), options),
  join: (tools, plan, { decode, files }, options) =>
    encodeHls(tools, plan, joinHlsCommand(decode, plan, files), options),
  relabel: relabelHls,
  verify: verifyLadder,
};
