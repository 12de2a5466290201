import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError } from "@ffleet/job";
import {
  type AudioTrack,
  type Cue,
  clockOf,
  copyCommand,
  FragmentReader,
  hasCues,
  indexedKeyframes,
  listArguments,
  type PictureGroup,
  type Stream,
  soundCommand,
  type TimeSpan,
  type WebPlan,
} from "@ffleet/media";
import { encode } from "../carry-out.ts";
import { withCues } from "../encode/subtitles.ts";
import { prepare } from "../prepare.ts";
import { listLines } from "../probe/ffprobe.ts";
import { withFile } from "../probe/read-file.ts";
import { asWebVtt } from "../subtitles/write.ts";

// Small pieces of a file on this host, cut for a viewer while they wait.

/** A segment, and the header that goes with it. */
export interface Piece {
  init: Buffer;
  segment: Buffer;
}

/** A file's index gives its keyframes' times only to within a few frames. */
const keyframeSlack = 0.5;

/** Longer than a cue stays on screen. */
const cueRunUp = 15;

async function inScratchFolder(write: (folder: string) => Promise<string>): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), "ffleet-piece-"));
  try {
    return await readFile(await write(folder));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function outputOf(tools: Tools, command: (name: string) => string[]): Promise<Buffer> {
  return inScratchFolder(async (cwd) => {
    await tools.ffmpeg(command("piece"), { cwd });
    return join(cwd, "piece");
  });
}

async function pieceOf(bytes: Buffer, { start, end }: TimeSpan): Promise<Piece> {
  const reader = new FragmentReader();
  const inside = (await reader.add(bytes)).filter(
    (fragment) => fragment.start >= start && fragment.start < end,
  );
  if (!reader.init || inside.length === 0)
    throw new FleetError("INPUT_TRUNCATED", "the file is damaged or cut short at this point");
  return { init: reader.init, segment: Buffer.concat(inside.map((fragment) => fragment.bytes)) };
}

/** In seconds on the output's clock. A file without an index is read whole. */
export async function findKeyframes(tools: Tools, plan: WebPlan): Promise<PictureGroup[]> {
  const indexed = await withFile(plan.source.path, (read, size) =>
    indexedKeyframes(plan.source, plan.video.stream, read, size),
  );
  if (indexed.length > 1) return indexed;
  const clock = clockOf([plan]);
  const groups: PictureGroup[] = [];
  const args = listArguments("csv=p=0", "packet=pts,dts,size,flags", plan.video.stream.index);
  await listLines(tools, plan.source, args, (line) => {
    const [pts, dts, size, flags] = line.split(",");
    if (flags?.includes("K")) groups.push({ start: clock(Number(pts === "N/A" ? dts : pts)), bytes: 0 });
    const group = groups.at(-1);
    if (group && flags) group.bytes += Number(size);
  });
  return groups;
}

/** Copies the picture from one keyframe up to another. */
export async function cutPicture(tools: Tools, plan: WebPlan, { start, end }: TimeSpan): Promise<Piece> {
  const span = { start: start > 0 ? start - keyframeSlack : -Infinity, end: end - keyframeSlack };
  return pieceOf(await outputOf(tools, (name) => copyCommand(plan, span, name)), span);
}

export async function cutSound(
  tools: Tools,
  plan: WebPlan,
  track: AudioTrack,
  span: TimeSpan,
): Promise<Piece> {
  const bytes = await outputOf(tools, (name) => soundCommand(plan, track, span, name));
  return pieceOf(bytes, { start: -Infinity, end: Infinity });
}

function* onScreen(cues: Iterable<Cue>, { start, end }: TimeSpan): Generator<Cue> {
  for (const cue of cues) if (cue.end > start && cue.start < end) yield cue;
}

/** The cues that are on screen in a span, as WebVTT. */
export async function cutCues(tools: Tools, plan: WebPlan, stream: Stream, span: TimeSpan): Promise<string> {
  const [from, to] = [span.start - cueRunUp, span.end].map((time) =>
    time > 0 && time < Infinity ? (plan.source.facts.start + time).toFixed(3) : "",
  );
  const { subtitles } = await withCues<WebPlan>(
    tools,
    { ...plan, subtitles: [stream] },
    from || to ? `${from}%${to}` : undefined,
  );
  return asWebVtt(onScreen(subtitles.find(hasCues)?.cues ?? [], span));
}

/** A small JPEG of a video. */
export function cutPoster(tools: Tools, input: string, maxHeight: number): Promise<Buffer> {
  return inScratchFolder(async (folder) => {
    const plan = await prepare(tools, { input, recipe: { preset: "thumbnail", options: { maxHeight } } });
    return (await encode(tools, plan, { folder, threads: 1 })).path;
  });
}
