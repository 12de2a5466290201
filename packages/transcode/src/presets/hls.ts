import type { ResolvedOptions } from "@ffleet/job";
import {
  type HlsPlan,
  hlsCommand,
  joinHlsCommand,
  lostSideData,
  planHls,
  type VideoFiles,
  withRange,
} from "@ffleet/media";
import { encodeHls } from "../hls/encode-hls.ts";
import { readLadder } from "../hls/read-ladder.ts";
import { sampleForHls } from "../probe/sample-video.ts";
import { checkContents } from "../verify/contents.ts";
import { describeOutput } from "../verify/describe.ts";
import { checkLadder } from "../verify/ladder.ts";
import { streamsOfLadder } from "../verify/made-streams.ts";
import { verifyTracks } from "../verify/tracks.ts";
import type { Preset } from "./preset.ts";
import { readVideoFiles, stageVideoFiles } from "./video-files.ts";

export const hls: Preset<ResolvedOptions<"hls">, HlsPlan, VideoFiles> = {
  sample: sampleForHls,
  read: readVideoFiles,
  plan: (context, options, files) => planHls(withRange(context, options), options, files),
  stage: stageVideoFiles,
  command: hlsCommand,
  encode: (tools, plan, options) => encodeHls(tools, plan, hlsCommand(plan, options.threads), options),
  join: (tools, plan, { decode, files }, options) =>
    encodeHls(tools, plan, joinHlsCommand(decode, plan, files), options),
  async verify(tools, planned, encoded) {
    const plan = { ...planned, ...encoded.outcome };
    const read = () => readLadder(tools, plan, encoded.path);
    const { output, warnings, extents, done } = await verifyTracks(tools, plan, encoded, { read });
    await checkLadder(plan, encoded.path, extents);
    await checkContents(tools, done, encoded, await streamsOfLadder(plan, encoded.path, output));
    return describeOutput(plan, encoded, output, [...warnings, ...lostSideData(plan, output)]);
  },
};
