import type { ResolvedOptions, Warning } from "@ffleet/job";
import {
  expectedThumbnail,
  firstTime,
  planThumbnail,
  type ThumbnailPlan,
  thumbnailCommand,
} from "@ffleet/media";
import { Passes } from "../encode/pass.ts";
import { encodeThumbnail } from "../encode/thumbnail.ts";
import { samplePicture } from "../probe/sample-video.ts";
import { checkContents } from "../verify/contents.ts";
import { describeOutput } from "../verify/describe.ts";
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
    const { facts, made } = expectedThumbnail(plan);
    await checkContents(tools, plan, encoded, made);
    return describeOutput(plan, encoded, facts, [...plan.warnings, ...(encoded.isBlack ? [black] : [])]);
  },
};
