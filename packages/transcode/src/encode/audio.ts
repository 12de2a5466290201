import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type AudioPlan,
  audioCommand,
  type Cover,
  coverFiles,
  extractCoverCommand,
  pictureBlock,
  stripPicture,
} from "@ffleet/media";
import type { Encoded, Passes } from "./pass.ts";
import { encodePodcast } from "./podcast.ts";

/** Outputs are often public, and a photo says where it was taken. */
async function stageCover(passes: Passes, cover: Cover, folder: string): Promise<void> {
  await passes.run(extractCoverCommand(cover), 0);
  const file = join(folder, coverFiles.picture);
  const picture = stripPicture(await readFile(file));
  if (cover.as === "stream") return writeFile(file, picture);
  const block = pictureBlock(cover, picture);
  const value = Buffer.from(block).toString("base64").replaceAll("=", "\\=");
  await writeFile(join(folder, coverFiles.tag), `;FFMETADATA1\nMETADATA_BLOCK_PICTURE=${value}\n`);
}

export async function encodeAudio(passes: Passes, plan: AudioPlan, folder: string): Promise<Encoded> {
  const path = join(folder, plan.output.name);
  if (plan.cover) await stageCover(passes, plan.cover, folder);
  if (plan.loudness) return { path, ...(await encodePodcast(passes, plan, plan.loudness)) };
  return { path, damage: await passes.run(audioCommand(plan), 1) };
}
