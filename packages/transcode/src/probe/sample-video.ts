import type { Tools } from "@ffleet/ffmpeg";
import type { ResolvedOptions } from "@ffleet/job";
import {
  audioStreams,
  hasHoles,
  ladderSizes,
  type MediaFacts,
  mainVideo,
  openingOf,
  type Source,
  type Stream,
  type VideoStream,
  videoStreams,
  withMeasuredLengths,
} from "@ffleet/media";
import { readFacts, tallyPackets } from "./ffprobe.ts";
import { firstPackets } from "./probe.ts";

/** Where audio is stored first, the probe's few packets held no frame of the video. */
export async function sampleFirstFrames(tools: Tools, { path, facts }: Source): Promise<MediaFacts> {
  const video = mainVideo(videoStreams(facts));
  if (!video || video.sample.frames > 0) return facts;
  const question = { container: facts.container, interval: firstPackets, stream: video.index };
  const [first = video] = videoStreams(await readFacts(tools, path, question));
  const { interlacing, rotation, isMirrored, firstFrame, sample } = first;
  const sampled = { ...video, interlacing, rotation, isMirrored, firstFrame, sample };
  return { ...facts, streams: facts.streams.map((stream) => (stream === video ? sampled : stream)) };
}

const tailSeconds = 60;

/** A viewer cannot wait while a whole film is read. Matroska has an index, so its last minute tells where tracks end. */
async function withLengthsFromTail(
  tools: Tools,
  source: Source,
  timed: Stream[],
): Promise<MediaFacts | undefined> {
  const { container, start, seconds = 0, streams } = source.facts;
  if (container !== "matroska" || seconds <= tailSeconds) return undefined;
  const interval = `${(start + seconds - tailSeconds).toFixed(3)}%`;
  const { extents } = await tallyPackets(tools, source, { interval });
  if (!timed.every(({ index }) => extents.has(index))) return undefined;
  const measured = streams.map((stream) => {
    const end = timed.includes(stream) ? extents.get(stream.index)?.end : undefined;
    return end === undefined ? stream : { ...stream, seconds: end - (stream.start ?? start) };
  });
  return { ...source.facts, streams: measured };
}

/** HLS pads its tracks to one length, and some containers state only the whole file's. */
async function withStreamLengths(tools: Tools, source: Source): Promise<MediaFacts> {
  const { facts } = source;
  const timed = [...videoStreams(facts), ...audioStreams(facts)];
  // ASF gives every stream the length of the file.
  const isStated = facts.container !== "asf" && timed.every(({ seconds }) => seconds !== undefined);
  if (isStated || timed.length < 2) return facts;
  const fromTail = await withLengthsFromTail(tools, source, timed);
  if (fromTail) return fromTail;
  return { ...withMeasuredLengths(facts, await tallyPackets(tools, source)), seconds: facts.seconds };
}

function mayCopyToHls(video: VideoStream, options: ResolvedOptions<"hls">): boolean {
  return options.copy === "auto" && options.codec === video.codec && ladderSizes(video, options).length === 1;
}

/** Adds the length of each track, and for a video that may be copied, what its packets show. */
export async function sampleForHls(
  tools: Tools,
  source: Source,
  options: ResolvedOptions<"hls">,
): Promise<MediaFacts> {
  const facts = await sampleFirstFrames(tools, { ...source, facts: await withStreamLengths(tools, source) });
  const video = mainVideo(videoStreams(facts));
  if (!video || !mayCopyToHls(video, options)) return facts;
  // Sound that may be copied can have a hole anywhere, but a viewer cannot wait while a whole film is read.
  const readsAll = !options.progressive && audioStreams(facts).some(({ codec }) => codec === "aac");
  const tally = await tallyPackets(tools, source, { interval: readsAll ? undefined : "%+60" });
  const withPackets = (stream: Stream): Stream => {
    if (stream.kind === "audio") return { ...stream, hasHoles: hasHoles(tally, stream) };
    return stream === video ? { ...video, opening: openingOf(tally, video.index) } : stream;
  };
  return { ...facts, streams: facts.streams.map(withPackets) };
}
