import type { ResolvedOptions, Warning } from "@ffleet/job";
import {
  checkStreams,
  firstTime,
  planThumbnail,
  type ThumbnailPlan,
  thumbnailCommand,
  thumbnailFormats,
} from "@ffleet/media";
import { Passes } from "../encode/pass.ts";
import { encodeThumbnail } from "../encode/thumbnail.ts";
import { readFacts } from "../probe/ffprobe.ts";
import { samplePicture } from "../probe/sample-video.ts";
import { checkContents } from "../verify/contents.ts";
import { describeOutput } from "../verify/describe.ts";
import { streamsOfFile } from "../verify/made-streams.ts";
import { explainUnreadable } from "../verify/unreadable.ts";
import type { Preset } from "./preset.ts";

const black: Warning = { code: "BLACK_FRAME", message: "every frame that was tried is black" };

export const thumbnail: Preset<ResolvedOptions<"thumbnail">, ThumbnailPlan> = {
  sample: (tools, source, options) =>
    samplePicture(tools, source, {
      maxHeight: options.maxHeight,
      near: firstTime(options, source.facts.seconds ?? 0),
    }),
  plan: planThumbnail,
  command: (plan) => thumbnailCommand(plan, plan.times[0]),
  encode: (tools, plan, options) => encodeThumbnail(new Passes(tools, plan, options), plan, options.folder),
  async verify(tools, plan, encoded) {
    const { container } = thumbnailFormats[plan.format];
    const output = await readFacts(tools, encoded.path, { container }).catch(explainUnreadable);
    checkStreams(plan, output);
    await checkContents(tools, plan, encoded, await streamsOfFile(encoded.path, output));
    return describeOutput(plan, encoded, output, [...plan.warnings, ...(encoded.isBlack ? [black] : [])]);
  },
};
