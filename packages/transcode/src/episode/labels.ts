import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Edit, FleetError } from "@ffleet/job";
import {
  type AudioPlan,
  audioCommand,
  type ChapterPicture,
  type CommandPart,
  type Cover,
  chaptersFile,
  chapterTimesFile,
  coverFiles,
  type Damage,
  extractCoverCommand,
  id3End,
  id3Frames,
  id3HeaderBytes,
  lameFrameBytes,
  type PlacedChapter,
  pictureBlock,
  placeChapters,
  withLead,
  withoutReplayGain,
} from "@ffleet/media";
import type { Passes } from "../encode/pass.ts";
import { stripPicture } from "../picture/strip.ts";
import { patchFile } from "../probe/read-file.ts";
import { mostId3Bytes } from "./read.ts";

/** Outputs are often public, and a photo says where it was taken. */
async function cleanPicture(passes: Passes, picture: ChapterPicture): Promise<Buffer> {
  if (picture instanceof Uint8Array) return stripPicture(Buffer.from(picture));
  await passes.run(extractCoverCommand(picture), 0);
  return stripPicture(await readFile(join(passes.folder, coverFiles.picture)));
}

async function stageCover(passes: Passes, cover: Cover): Promise<void> {
  const picture = await cleanPicture(passes, cover);
  if (cover.as === "stream") return writeFile(join(passes.folder, coverFiles.picture), picture);
  const value = pictureBlock(cover, picture).toString("base64").replaceAll("=", "\\=");
  await writeFile(join(passes.folder, coverFiles.tag), `;FFMETADATA1\nMETADATA_BLOCK_PICTURE=${value}\n`);
}

async function chapterPictures(passes: Passes, chapters: PlacedChapter[]): Promise<(Buffer | undefined)[]> {
  const pictures: (Buffer | undefined)[] = [];
  let bytes = 0;
  for (const { picture } of chapters) {
    pictures.push(picture && (await cleanPicture(passes, picture)));
    bytes += pictures.at(-1)?.length ?? 0;
    if (bytes > mostId3Bytes)
      throw new FleetError(
        "INPUT_UNREADABLE",
        `the chapters' pictures are over ${mostId3Bytes / 1e6} MB together`,
      );
  }
  return pictures;
}

/** The ID3 frames that ffmpeg cannot write, without a tag's header. */
async function framesFor(passes: Passes, plan: AudioPlan, chapters: PlacedChapter[]): Promise<Buffer> {
  const frames =
    plan.format === "mp3" && id3Frames(plan.id3Notes, chapters, await chapterPictures(passes, chapters));
  if (!frames) return Buffer.alloc(0);
  const { default: id3 } = await import("node-id3");
  return id3.create(frames).subarray(id3HeaderBytes);
}

/** Writes frames into the room at the end of an MP3's tag, and takes an old gain out of the frame after it. */
function finishMp3(path: string, frames: Buffer, hasNewLevel: boolean): Promise<void> {
  return patchFile(path, async ({ read }) => {
    const end = await id3End(read);
    const at = end - 10 - frames.length;
    if (at < id3HeaderBytes || (await read(at, frames.length)).some((byte) => byte !== 0))
      throw new FleetError("VERIFY_FAILED", "ffmpeg left no room in the ID3 tag");
    const first = withoutReplayGain(Buffer.from(await read(end, lameFrameBytes)));
    return [{ position: at, bytes: frames }, ...(hasNewLevel ? [{ position: end, bytes: first }] : [])];
  });
}

/** Writes the output with the plan's tags, cover and chapters, and this sound. `share` is as for `Passes.run`. */
export type Writer = (plan: AudioPlan, sound: CommandPart, share: number) => Promise<Damage>;

/** Gets a plan's labels ready in the staging folder, with its chapters where an edit puts them. */
export async function stageLabels(passes: Passes, planned: AudioPlan, edit?: Edit): Promise<Writer> {
  const { format, cover } = planned;
  const { chapters } = placeChapters(planned, edit);
  const frames = await framesFor(passes, planned, chapters);
  if (format === "m4a" && chapters.length > 0)
    await writeFile(join(passes.folder, chaptersFile), chapterTimesFile(withLead(chapters)));
  if (cover) await stageCover(passes, cover);
  return async (plan, sound, share) => {
    const damage = await passes.run(audioCommand(plan, sound, { chapters, id3Room: frames.length }), share);
    if (format === "mp3")
      await finishMp3(join(passes.folder, plan.output.name), frames, plan.loudness !== undefined);
    return damage;
  };
}
