import { basename } from "node:path";
import {
  audioStreams,
  fileStream,
  type HlsPlan,
  indexedKeyframes,
  type MediaFacts,
  renditionNames,
  renditionStream,
  type Stream,
  videoStreams,
} from "@ffleet/media";
import { readRenditions } from "../hls/renditions.ts";
import { withFile } from "../probe/read-file.ts";
import type { MadeStreams } from "./contents.ts";

export async function streamsOfFile(path: string, facts: MediaFacts): Promise<MadeStreams> {
  const source = { path: basename(path), facts };
  const video = [];
  for (const stream of videoStreams(facts)) {
    const groups = await withFile(path, (read, size) => indexedKeyframes(source, stream, read, size));
    const keyframes = groups.map(({ start }) => start);
    video.push(fileStream(source, stream, keyframes));
  }
  return { video, audio: audioStreams(facts).map((stream) => fileStream(source, stream)) };
}

export async function streamsOfLadder(
  plan: HlsPlan,
  folder: string,
  facts: MediaFacts,
): Promise<MadeStreams> {
  const written = await readRenditions(folder, plan);
  const names = renditionNames(plan);
  const inOrder = <S extends Stream>(streams: S[], listed: string[]) => {
    const renditions = listed.flatMap((name) => written.get(name) ?? []);
    return streams.flatMap((stream, n) => (renditions[n] ? renditionStream(renditions[n], stream) : []));
  };
  return {
    video: inOrder(videoStreams(facts), names.video),
    audio: inOrder(audioStreams(facts), names.audio),
  };
}
