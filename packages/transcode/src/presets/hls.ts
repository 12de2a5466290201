import type { ResolvedOptions } from "@ffleet/job";
import { type HlsPlan, planHls, type VideoFiles, videoCommand } from "@ffleet/media";
import { encodeHls, relabelHls } from "../hls/encode-hls.ts";
import { sampleForHls } from "../probe/sample-video.ts";
import { verifyLadder } from "../verify/ladder.ts";
import type { Preset } from "./preset.ts";
import { readVideoFiles } from "./video-files.ts";

export const hls: Preset<ResolvedOptions<"hls">, HlsPlan, VideoFiles> = {
  sample: sampleForHls,
  read: readVideoFiles,
  plan: planHls,
  command: videoCommand,
  encode: encodeHls,
  relabel: relabelHls,
  verify: verifyLadder,
};
