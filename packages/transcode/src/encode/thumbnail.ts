import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { FleetError } from "@ffleet/job";
import {
  greyFile,
  isBlack,
  litShare,
  profileFile,
  type ThumbnailPlan,
  thumbnailCommand,
  withProfileOf,
} from "@ffleet/media";
import type { Encoded, Passes } from "./pass.ts";

/** Takes the first of the plan's times whose frame is not black, else the least black of them. */
export async function encodeThumbnail(passes: Passes, plan: ThumbnailPlan, folder: string): Promise<Encoded> {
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
  return { path, damage: (await take(best.at)).damage, isBlack: true };
}
