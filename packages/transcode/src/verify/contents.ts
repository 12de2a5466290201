import { basename, dirname } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { hasCode } from "@ffleet/job";
import {
  audioStreams,
  copyLooks,
  fileStream,
  indexedKeyframes,
  judgeLooks,
  type Look,
  LookLog,
  lookCommand,
  lookMemory,
  lookName,
  type Made,
  type MediaFacts,
  noExcerpts,
  type Plan,
  pictureLooks,
  soundLooks,
  type VideoStream,
  videoStreams,
} from "@ffleet/media";
import { takePackets } from "../encode/excerpts.ts";
import type { Encoded } from "../encode/pass.ts";
import { withFile } from "../probe/read-file.ts";
import { explainUnreadable } from "./unreadable.ts";

/** An output's streams, in the order of its plan's renditions and tracks. */
export interface MadeStreams {
  video: Made<VideoStream>[];
  audio: Made[];
  /** Any that the plan does not call for. */
  looks?: Look[];
}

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

/** What any job has, without asking the scheduler for more. */
const usualMemory = 200 * 2 ** 20;

function looksAt(plan: Plan, { excerpts = noExcerpts, facts }: Encoded, made: MadeStreams): Look[] {
  const { video, audio } = plan;
  const pictures = made.video.flatMap((picture, n) => {
    const rendition = video?.renditions[n];
    if (!video || !rendition) return [];
    return rendition.encoder
      ? pictureLooks({ ...plan, video }, rendition, picture, excerpts)
      : copyLooks(video.stream, picture);
  });
  const sounds = made.audio.flatMap((sound, n) => {
    const track = audio[n];
    if (!track) return [];
    return track.encoder
      ? soundLooks(plan, track, sound, excerpts, facts ?? {})
      : copyLooks(track.stream, sound);
  });
  return [...(made.looks ?? []), ...pictures, ...sounds];
}

/** Decodes a little of each stream of an output. Throws VERIFY_FAILED unless it looks and sounds like its source. */
export async function checkContents(
  tools: Tools,
  plan: Plan,
  encoded: Encoded,
  made: MadeStreams,
): Promise<void> {
  const looks = looksAt(plan, encoded, made);
  if (looks.length === 0) return;
  const cwd = dirname(encoded.path);
  const memory = lookMemory(looks);
  const log = new LookLog(looks);
  await tools
    .ffmpeg(lookCommand(looks), {
      cwd,
      memory: memory > usualMemory ? memory : undefined,
      onStderr: (line) => log.add(line),
    })
    .catch((error: unknown) => explainUnreadable((hasCode(error, "FFMPEG_FAILED") && log.failure) || error));
  if (log.failure) throw log.failure;
  judgeLooks(looks, await Promise.all(looks.map((_, n) => takePackets(cwd, lookName(n)))));
}
