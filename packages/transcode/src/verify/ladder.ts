import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  checkCues,
  checkEntry,
  checkPlaylists,
  cuesOfWebVtt,
  type Extents,
  type HlsPlan,
  masterName,
  renditionNames,
} from "@ffleet/media";
import { readRenditions } from "../hls/renditions.ts";
import { withFile } from "../probe/read-file.ts";

/** Holds a ladder to the rules that players go by, and its subtitles to the source's. It starts no process. */
export async function checkLadder(plan: HlsPlan, folder: string, extents: Extents): Promise<void> {
  const read = (name: string) => readFile(join(folder, name), "utf8");
  const names = renditionNames(plan);
  const written = await readRenditions(folder, plan);
  checkPlaylists(plan, await read(masterName), written);
  // A viewer has watched a progressive copy by now, which was judged by its first minute.
  const isJudged = plan.isProgressive && plan.video.renditions[0].ceiling === undefined;
  for (const segment of isJudged ? [] : names.video.flatMap((name) => written.get(name)?.segments ?? [])) {
    await withFile(join(folder, segment.name), (readAt) => checkEntry(plan.video.codec, segment, readAt));
  }
  const counts = names.subtitles.map(async (name) => cuesOfWebVtt(`${name}.vtt`, await read(`${name}.vtt`)));
  checkCues(plan, extents, await Promise.all(counts));
}
