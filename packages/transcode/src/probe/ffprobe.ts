import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, hasCode } from "@ffleet/job";
import {
  checkSizeLimit,
  FrameIndex,
  frameListArguments,
  inputArguments,
  isError,
  listArguments,
  type MediaFacts,
  oversizedFrame,
  PacketTally,
  packetListArguments,
  parseFacts,
  probedPixels,
  probingMemory,
  reportArguments,
  ShortSurvey,
  type Size,
  type Source,
  surveyArguments,
  tallyOf,
  type VideoStream,
} from "@ffleet/media";

interface Question {
  container?: string;
  /** The part to decode, in the syntax of -read_intervals. */
  interval?: string;
  /** Only this stream is read. */
  stream?: number;
  /** Of a video, no other frames are decoded. */
  keyframesOnly?: boolean;
}

/** Runs an ffprobe that may decode a frame of any size. A huge one makes it stop, and ask for the memory first. */
async function readReport(tools: Tools, args: string[]) {
  let [isLengthGuessed, hasErrors] = [false, false];
  const oversized: Size[] = [];
  function onStderr(line: string): void {
    // Such a guess can be twenty times too long, and only the log admits to it.
    isLengthGuessed ||= line.includes("Estimating duration from bitrate");
    // From version 7.1, ffprobe logs as an error that it has understood a survey's "usable".
    hasErrors ||= isError(line) && !line.includes("'usable only'");
    const size = oversizedFrame(line);
    if (size) oversized.push(size);
  }
  const small = await tools
    .ffprobe(["-max_pixels", String(probedPixels), ...args], { onStderr })
    .catch((error: unknown) => {
      if (oversized.length === 0 || !hasCode(error, "FFMPEG_FAILED")) throw error;
    });
  for (const size of oversized) checkSizeLimit(size);
  const memory = Math.max(0, ...oversized.map(probingMemory));
  const { stdout } = small && memory === 0 ? small : await tools.ffprobe(args, { onStderr, memory });
  return { stdout, isLengthGuessed, hasErrors };
}

export async function readFacts(tools: Tools, path: string, question: Question = {}): Promise<MediaFacts> {
  const { container, interval, stream, keyframesOnly } = question;
  const { stdout, isLengthGuessed } = await readReport(tools, [
    ...reportArguments(interval),
    ...(stream === undefined ? [] : ["-select_streams", String(stream)]),
    ...(keyframesOnly ? ["-skip_frame:v", "nokey"] : []),
    ...inputArguments(path, container),
  ]);
  return parseFacts(JSON.parse(stdout), isLengthGuessed);
}

export async function readSurvey(tools: Tools, path: string, container?: string): Promise<ShortSurvey> {
  const { stdout, hasErrors } = await readReport(tools, [
    ...surveyArguments,
    ...inputArguments(path, container),
  ]);
  return new ShortSurvey(stdout, hasErrors);
}

/** Hands on each line that ffprobe lists of a file, or of an `interval` of it. */
export async function listLines(
  tools: Tools,
  { path, facts }: Source,
  args: string[],
  onStdout: (line: string) => void,
  interval?: string,
): Promise<void> {
  const part = interval === undefined ? [] : ["-read_intervals", interval];
  await tools.ffprobe([...args, ...part, ...inputArguments(path, facts.container)], { onStdout });
}

/** The interval that holds a window, with room for the keyframe before it and for streams that are stored apart. */
export function intervalAround({ from, to }: { from: number; to: number }): string | undefined {
  const [before, after] = [from - 15, to + 5];
  const interval = `${before > 15 ? before.toFixed(3) : ""}%${Number.isFinite(after) ? after.toFixed(3) : ""}`;
  return interval === "%" ? undefined : interval;
}

/** Reads the packets of a file, or of an `interval` of it, without decoding any. */
export async function tallyPackets(
  tools: Tools,
  source: Source,
  { window, interval }: { window?: { from: number; to: number }; interval?: string } = {},
): Promise<PacketTally> {
  if (source.timeline) return tallyOf(source.facts, window);
  const tally = new PacketTally(source.facts, window);
  await listLines(tools, source, packetListArguments, (line) => tally.add(line), interval);
  return tally;
}

export async function indexFrames(tools: Tools, path: string, stream: number): Promise<FrameIndex> {
  const index = new FrameIndex();
  await tools.ffprobe([...frameListArguments(stream), ...inputArguments(path)], {
    onStdout: (line) => index.add(line),
  });
  return index;
}

/** Reads the source again only if the facts lack the index, as stored ones do. */
export async function framesOf(tools: Tools, { path }: Source, stream: VideoStream): Promise<FrameIndex> {
  return stream.frames instanceof FrameIndex ? stream.frames : indexFrames(tools, path, stream.index);
}

/** Decodes a stream, and counts the times at which it shows a frame. */
export async function countFrames(
  tools: Tools,
  source: Source,
  stream: number,
  window: { from: number; to: number },
): Promise<number> {
  if (source.timeline) return tallyOf(source.facts, window).extents.get(stream)?.packets ?? 0;
  const args = listArguments("csv=p=0", "frame=best_effort_timestamp_time", stream);
  let [count, latest] = [0, NaN];
  function countFrame(line: string): void {
    const time = Number.parseFloat(line);
    if (!/^[-\dN]/.test(line) || time === latest || time < window.from || time >= window.to) return;
    [count, latest] = [count + 1, time];
  }
  await listLines(tools, source, args, countFrame, intervalAround(window));
  return count;
}

/** Reads a tool's lines, and tells what they show of a stream. Without arguments it has nothing to ask. */
interface Scan<Findings> {
  arguments?: string[];
  add(line: string): void;
  findings: Findings;
}

export async function scanWithProbe<F>(
  tools: Tools,
  { path, facts }: Source,
  scan: Scan<F>,
): Promise<Partial<F>> {
  if (!scan.arguments) return {};
  const args = [...scan.arguments, ...inputArguments(path, facts.container)];
  await tools.ffprobe(args, { onStdout: (line) => scan.add(line) }).catch((error: unknown) => {
    // Not every file can be sought in. What was seen until then still holds.
    if (!(error instanceof FleetError && error.stderr?.includes("Could not seek"))) throw error;
  });
  return scan.findings;
}
