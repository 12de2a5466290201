import type { Tools } from "@ffleet/ffmpeg";
import { FleetError } from "@ffleet/job";
import {
  audioStreams,
  type HlsPlan,
  type MediaFacts,
  masterName,
  parseFacts,
  renditionNames,
  reportArguments,
  type Stream,
  secondsOf,
  videoStreams,
  type Written,
} from "@ffleet/media";

/** The playlist is our own, so it may open the files beside it. */
export async function readOwnPlaylist(tools: Tools, folder: string, name: string): Promise<MediaFacts> {
  const args = [...reportArguments(), "-protocol_whitelist", "file", "-f", "hls", "-i", name];
  return parseFacts(JSON.parse((await tools.ffprobe(args, { cwd: folder })).stdout));
}

/** A ladder's streams as a player finds them through the master playlist, each as long as its own playlist. */
export async function readLadder(
  tools: Tools,
  plan: HlsPlan,
  folder: string,
  written: ReadonlyMap<string, Written>,
): Promise<MediaFacts> {
  const names = renditionNames(plan);
  const broken =
    names.video.find((name) => !written.has(name)) ?? [...written].find(([, { hasEnded }]) => !hasEnded)?.[0];
  if (broken) throw new FleetError("VERIFY_FAILED", `the rendition ${broken} is empty or incomplete`);

  const facts = await readOwnPlaylist(tools, folder, masterName);
  const timed = (streams: Stream[], listed: string[]) => {
    const renditions = listed.flatMap((name) => written.get(name) ?? []);
    return streams.map((stream, n) => ({ ...stream, seconds: secondsOf(renditions[n]?.segments ?? []) }));
  };
  const rungs = videoStreams(facts).sort((a, b) => b.width * b.height - a.width * a.height);
  const streams = [...timed(rungs, names.video), ...timed(audioStreams(facts), names.audio)];
  return { ...facts, streams, seconds: Math.max(...streams.map(({ seconds }) => seconds)) };
}
