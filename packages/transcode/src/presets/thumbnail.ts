import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type ResolvedOptions, type Warning } from "@ffleet/job";
import {
  expectedThumbnail,
  firstTime,
  greyFile,
  isBlack,
  litShare,
  planThumbnail,
  profileFile,
  type ThumbnailPlan,
  thumbnailCommand,
} from "@ffleet/media";
import { type Encoded, type EncodeOptions, Passes } from "../encode/pass.ts";
import { withProfileOf } from "../picture/profile.ts";
import { samplePicture } from "../probe/sample-video.ts";
import { checkContents } from "../verify/contents.ts";
import { describeOutput } from "../verify/describe.ts";
import type { Preset } from "./preset.ts";

const black: Warning = { code: "BLACK_FRAME", message: "every frame that was tried is black" };

/** Takes the first of the plan's times whose frame is not black, else the least black of them. */
async function encode(tools: Tools, plan: ThumbnailPlan, options: EncodeOptions): Promise<Encoded> {
  const { folder } = options;
  const passes = new Passes(tools, plan, options);
  const path = join(folder, plan.output.name);
  const take = async (at: number) => {
    const damage = await passes.run(thumbnailCommand(plan, at), 0.5);
    const profile = profileFile(plan);
    if (profile)
      await writeFile(path, withProfileOf(plan, await readFile(path), await readFile(join(folder, profile))));
    return { at, damage, grey: await readFile(join(folder, greyFile)) };
  };

  const frames = [];
  for (const at of plan.times) {
    const frame = await take(at);
    if (frame.grey.length === 0) continue;
    if (plan.times.length === 1 || !isBlack(frame.grey)) return { path, damage: frame.damage };
    frames.push(frame);
  }
  const [best] = frames.toSorted((a, b) => litShare(b.grey) - litShare(a.grey));
  if (!best)
    throw new FleetError("VERIFY_FAILED", "no frame of the video could be decoded at the requested time");
  return { path, damage: (await take(best.at)).damage, facts: { warnings: [black] } };
}

export const thumbnail: Preset<ResolvedOptions<"thumbnail">, ThumbnailPlan> = {
  sample: (tools, source, options) =>
    samplePicture(tools, source, {
      maxHeight: options.maxHeight,
      near: firstTime(options, source.facts.seconds ?? 0),
    }),
  plan: planThumbnail,
  command: (plan) => thumbnailCommand(plan, plan.times[0]),
  encode,
  async verify(tools, plan, encoded) {
    const { facts, made } = expectedThumbnail(plan);
    await checkContents(tools, plan, encoded, made);
    return describeOutput(plan, encoded, facts, plan.warnings);
  },
};
