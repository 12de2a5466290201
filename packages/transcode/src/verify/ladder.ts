import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import type { OutputFacts } from "@ffleet/job";
import {
  audioStreams,
  checkCues,
  checkEntry,
  checkPlaylists,
  cuesOfWebVtt,
  type HlsPlan,
  independentTag,
  type Listed,
  lostSideData,
  masterName,
  parsePlaylist,
  renditionNames,
  renditionStream,
  type Stream,
  videoStreams,
} from "@ffleet/media";
import type { Encoded } from "../encode/pass.ts";
import { readLadder } from "../hls/read-ladder.ts";
import { readRenditions } from "../hls/renditions.ts";
import { withFile } from "../probe/read-file.ts";
import { verifyMedia } from "./media.ts";

/** Holds the stream in a folder to the rules that players go by. Returns how many cues each subtitle rendition has. */
export async function checkStream(
  plan: Listed & { isProgressive?: boolean },
  folder: string,
  renditions = readRenditions(folder, plan),
): Promise<number[]> {
  const read = (name: string) => readFile(join(folder, name), "utf8");
  const names = renditionNames(plan);
  const [master, written] = await Promise.all([read(masterName), renditions]);
  checkPlaylists(plan, master, written);
  // A viewer has watched a progressive copy by now, which was judged by its first minute.
  const isJudged = plan.isProgressive && plan.video.renditions[0].ceiling === undefined;
  const independent = master.includes(independentTag) && !isJudged ? names.video : [];
  for (const segment of independent.flatMap((name) => written.get(name)?.segments ?? [])) {
    await withFile(join(folder, segment.name), (readAt) => checkEntry(plan.video.codec, segment, readAt));
  }
  const counts = names.subtitles.map(async (rendition) => {
    let cues = 0;
    for (const { name } of parsePlaylist(await read(`${rendition}.m3u8`)).segments)
      cues += cuesOfWebVtt(name, await read(name));
    return cues;
  });
  return Promise.all(counts);
}

/** Holds a ladder to those rules, and its streams and subtitles to the source's. */
export async function verifyLadder(tools: Tools, planned: HlsPlan, encoded: Encoded): Promise<OutputFacts> {
  const plan = { ...planned, ...encoded.outcome };
  const renditions = readRenditions(encoded.path, plan);
  const [written, names] = [await renditions, renditionNames(plan)];
  const inOrder = <S extends Stream>(streams: S[], listed: string[]) => {
    const found = listed.flatMap((name) => written.get(name) ?? []);
    return streams.flatMap((stream, n) => (found[n] ? renditionStream(found[n], stream) : []));
  };
  return verifyMedia(tools, plan, encoded, {
    read: () => readLadder(tools, plan, encoded.path, written),
    open: (output) => ({
      video: inOrder(videoStreams(output), names.video),
      audio: inOrder(audioStreams(output), names.audio),
    }),
    async check({ output, extents }) {
      checkCues(plan, extents, await checkStream(plan, encoded.path, renditions));
      return lostSideData(plan, output);
    },
  });
}
