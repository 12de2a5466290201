import { basename } from "node:path";
import { audioStreams, fileStream, indexedKeyframes, type MediaFacts, videoStreams } from "@ffleet/media";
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
