import type { Tools } from "@ffleet/ffmpeg";
import { hasCode, type ResolvedOptions } from "@ffleet/job";
import {
  audioStreams,
  FieldScan,
  findAlphaCommand,
  isInterlaced,
  isRefusal,
  isShort,
  isStill,
  KeyframeScan,
  type MediaFacts,
  mainVideo,
  placesIn,
  type Source,
  type Stream,
  statedAlpha,
  type VideoStream,
  videoStreams,
  windowOf,
  withLengthsOf,
  withPackets,
  withStream,
} from "@ffleet/media";
import { intervalAround, readFacts, readSurvey, scanWithProbe, tallyPackets } from "./ffprobe.ts";
import { firstPackets } from "./probe.ts";

// Each step does nothing where the facts have its answer, as a job's outputs are sampled one after another.

/** How much of a film is read before a waiting viewer gets the first of it. */
export const liveSeconds = 60;

type Step = (tools: Tools, source: Source, video: VideoStream) => Promise<Partial<VideoStream>>;

/** Adds what each step finds to the main video. One that this host cannot decode is left to the plan to refuse. */
async function learn(tools: Tools, source: Source, steps: Step[]): Promise<MediaFacts> {
  const { isPipelined } = tools.installation;
  let { facts } = source;
  for (const step of steps) {
    const video = mainVideo(videoStreams(facts));
    if (!video || video.pixelFormat === "unknown" || !tools.installation.decoders.has(video.codec)) break;
    facts = withStream(facts, video, await step(tools, { ...source, facts, isPipelined }, video));
  }
  return facts;
}

/** Where audio is stored first, the probe's few packets held no frame of the video. */
async function firstFrames(tools: Tools, { path, facts }: Source, video: VideoStream) {
  if (video.sample.frames > 0 || video.sample.packets >= 4) return {};
  const { container } = facts;
  // An MP4 begins with a keyframe, which has all that the frames tell.
  const question = {
    container,
    interval: firstPackets,
    stream: video.index,
    keyframesOnly: container === "mov",
  };
  const [first = video] = videoStreams(await readFacts(tools, path, question));
  const { rotation, isMirrored, firstFrame, sample, sideData, colour } = first;
  const interlacing = isInterlaced(video) && !isInterlaced(first) ? video.interlacing : first.interlacing;
  return { interlacing, rotation, isMirrored, firstFrame, sample, sideData, colour };
}

async function alpha(tools: Tools, source: Source, video: VideoStream): Promise<Partial<VideoStream>> {
  const stated = video.alpha ?? statedAlpha(video);
  if (stated) return { alpha: stated };
  const { progress } = await tools.ffmpeg(findAlphaCommand(source, video));
  return { alpha: progress.frames > 0 ? "inside" : "none" };
}

async function fields(tools: Tools, source: Source, video: VideoStream): Promise<Partial<VideoStream>> {
  if (video.fieldOrder || isStill(source.facts) || !tools.installation.filters.has("phase")) return {};
  const scan = new FieldScan(video, source);
  if (!scan.arguments) return {};
  let isDamaged = false;
  function onStderr(line: string): void {
    scan.add(line);
    isDamaged ||= isRefusal(line);
  }
  await tools.ffmpeg(scan.arguments, { onStderr }).catch((error: unknown) => {
    // ffmpeg 9 gives up at a place where no frame decodes. What it saw until then holds, and verification judges the damage.
    if (!(isDamaged && hasCode(error, "FFMPEG_FAILED"))) throw error;
  });
  return scan.findings;
}

/** What only a video's frames tell, such as its HDR data. */
export function sampleFirstFrames(tools: Tools, source: Source): Promise<MediaFacts> {
  return learn(tools, source, [firstFrames]);
}

/** Standard television changes its pixel shape between programmes, which only ffmpeg 5 and 6 follow by themselves. */
function pixelShapes(intervalIn: (video: VideoStream, facts: MediaFacts) => string): Step {
  return async (tools, source, video) => {
    const mayChange = ["mpegts", "mpeg"].includes(source.facts.container) && video.height <= 576;
    if (!source.isPipelined || !mayChange || video.changesShape !== undefined) return {};
    return scanWithProbe(
      tools,
      source,
      new KeyframeScan(video, source.facts, intervalIn(video, source.facts)),
    );
  };
}

/**
 * For a preset that takes a few frames, or only one `near` a time: what the video's pixels show, without listing its
 * packets.
 */
export function samplePicture(
  tools: Tools,
  source: Source,
  { maxHeight = Infinity, near }: { maxHeight?: number; near?: number } = {},
): Promise<MediaFacts> {
  // At a quarter of its height, a picture shows no combing.
  const isSmall = 4 * maxHeight <= (mainVideo(videoStreams(source.facts))?.height ?? 0);
  const interval =
    near === undefined ? "%" : `${near > 1 ? (source.facts.start + near - 1).toFixed(3) : ""}%+2`;
  return learn(tools, source, [
    firstFrames,
    alpha,
    pixelShapes(() => interval),
    ...(isSmall ? [] : [fields]),
  ]);
}

/** Matroska has an index, so its last minute tells where tracks end. */
async function withLengthsFromTail(
  tools: Tools,
  source: Source,
  timed: Stream[],
): Promise<MediaFacts | undefined> {
  const { container, start, seconds = 0, streams } = source.facts;
  if (container !== "matroska" || seconds <= liveSeconds) return undefined;
  const interval = `${(start + seconds - liveSeconds).toFixed(3)}%`;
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
  if (timed.length < 2) return facts;
  // An MPEG stream states a length that leaves out its last block of sound.
  const isRough = !isStated || ["mpegts", "mpeg"].includes(facts.container);
  if (isRough && timed.some(({ extent }) => extent)) return withLengthsOf(facts, ({ extent }) => extent);
  if (isStated) return facts;
  const fromTail = await withLengthsFromTail(tools, source, timed);
  return (
    fromTail ??
    withLengthsOf(withPackets(facts, await tallyPackets(tools, source), true), ({ extent }) => extent)
  );
}

export type Options = Pick<ResolvedOptions<"hls">, "start" | "duration"> & {
  progressive?: boolean;
  seekable?: boolean;
};

const hasViewer = ({ progressive, seekable }: Options) => progressive === true || seekable === true;

/** Whether a preset that takes every frame would list all the packets of any source. */
export function takesAll(options: Options): boolean {
  return !options.start && options.duration === undefined && !hasViewer(options);
}

/** The part of a source that a job's packets are listed for. Undefined: all of it. */
function intervalOf(options: Options, facts: MediaFacts): string | undefined {
  const { start = 0, duration } = options;
  const { from, to } = windowOf(facts, {
    start,
    duration: hasViewer(options) ? Math.min(duration ?? Infinity, liveSeconds - 5) : duration,
  });
  const isWhole = start === 0 && to - from >= (facts.seconds ?? Infinity);
  return isWhole ? undefined : intervalAround({ from: start > 0 ? from : -Infinity, to });
}

/** For a preset that takes every frame: what the packets and keyframes of the whole video show, and then its pixels. */
export async function sampleVideo(tools: Tools, source: Source, options: Options): Promise<MediaFacts> {
  const known = mainVideo(videoStreams(source.facts));
  if (!known || isStill(source.facts)) return source.facts;
  const interval = intervalOf(options, source.facts);
  let { facts } = source;
  if (!known.extent && !interval && !hasViewer(options) && isShort(facts))
    facts = (await readSurvey(tools, source.path, facts.container)).addTo(facts);
  const isScanned = mainVideo(videoStreams(facts))?.[interval ? "opening" : "extent"] !== undefined;
  if (!isScanned) facts = withPackets(facts, await tallyPackets(tools, source, { interval }), !interval);
  const keyframes: Step = (tools, source, video) => {
    const scan = new KeyframeScan(video, source.facts, interval);
    return scan.arguments ? scanWithProbe(tools, source, scan) : Promise.resolve(scan.findings);
  };
  // A waiting viewer is spared the scans, except that of a picture small enough to be from tape or television.
  const scans = [
    ...(isScanned || hasViewer(options) ? [] : [keyframes]),
    ...(hasViewer(options) && known.height > 576 ? [] : [fields]),
  ];
  return learn(tools, { ...source, facts }, [firstFrames, alpha, ...scans]);
}

/** Two seconds in each of so many places, which are all of a short recording. */
const glances = 60;

const glance = pixelShapes((video, facts) => {
  const places = (facts.seconds ?? 0) > 2 * glances ? placesIn(video, facts, glances) : [];
  return places.map((time) => `${time.toFixed(3)}%+2`).join() || "%";
});

export async function sampleForHls(tools: Tools, source: Source, options: Options): Promise<MediaFacts> {
  // A viewer must wait for the whole of a recording that changes its pixel shape, or it would keep its first.
  const progressive =
    options.progressive && !videoStreams(await learn(tools, source, [glance])).some((one) => one.pixelShapes);
  const facts = await sampleVideo(tools, source, { ...options, progressive });
  return withStreamLengths(tools, { ...source, facts });
}
