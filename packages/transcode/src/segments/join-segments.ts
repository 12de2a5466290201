import { createWriteStream } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Tools } from "@ffleet/ffmpeg";
import {
  allExcerpts,
  chunkList,
  clockOf,
  decodeOf,
  FragmentReader,
  type FrameIndex,
  isIndexable,
  joinWebCommand,
  readTrailer,
  segmentCount,
  type Task,
  tickOf,
  totalDamage,
  type WebPlan,
} from "@ffleet/media";
import { type Encoded, encodeInOnePass } from "../encode/pass.ts";
import { withMp4Subtitles } from "../encode/subtitles.ts";
import { framesOf, indexFrames } from "../probe/ffprobe.ts";
import { withFile } from "../probe/read-file.ts";
import { CannotSplit } from "../tasks/cannot-split.ts";
import type { JoinOptions } from "../tasks/join.ts";
import { namedParts } from "../tasks/part-file.ts";
import { initName, segmentName } from "./names.ts";

/** The sound of a seekable MP4 is encoded in one piece, as that of any MP4 in chunks is. */
export const soundTask: Task = { hasSound: true };

export const wholeDecode = (plan: WebPlan) => decodeOf(plan, { from: 0, to: segmentCount(plan) });

async function trailerOf(path: string) {
  const trailer = await withFile(path, readTrailer);
  if (!trailer) throw new CannotSplit("a part is not complete");
  return trailer;
}

/** Writes the segments end to end, which is one fragmented MP4. Returns when its first frame is shown. */
async function gather(plan: WebPlan, init: string, path: string) {
  const header = await readFile(init).catch(() => undefined);
  const trailers: Awaited<ReturnType<typeof trailerOf>>[] = [];
  let start: number | undefined;
  async function* blocks(header: Buffer) {
    yield header;
    for (let n = 0; n < segmentCount(plan); n++) {
      const trailer = await trailerOf(segmentName(init, n));
      const bytes = (await readFile(segmentName(init, n))).subarray(0, trailer.bytes);
      trailers.push(trailer);
      start ??= (await new FragmentReader(header).add(bytes))[0]?.start;
      yield bytes;
    }
  }
  if (header) await pipeline(blocks(header), createWriteStream(path));
  if (start === undefined) throw new CannotSplit("no segment has a frame");
  return { start, trailers };
}

/** Each frame at its time, where the source states that. Elsewhere their number must do, less two that a decoder may hold back. */
function hasEveryFrame(plan: WebPlan, source: FrameIndex, joined: FrameIndex): boolean {
  const [wanted, found] = [isIndexable(plan) ? source.times() : undefined, joined.times()];
  if (!found) return false;
  if (!wanted) return Math.abs(source.frames - found.length) <= 2;
  const scale = tickOf(joined.timeBase) / tickOf(source.timeBase);
  const [[first = 0], [origin = 0]] = [wanted, found];
  const isAtItsTime = (time: number, n: number) => Math.round((time - origin) * scale) + first === wanted[n];
  return found.length === wanted.length && found.every(isAtItsTime);
}

/** Makes a seekable plan's MP4 of its segments and its sound. Throws CannotSplit unless that has every frame. */
export async function joinSeekable(tools: Tools, plan: WebPlan, options: JoinOptions): Promise<Encoded> {
  const { folder, partsFolder } = options;
  const { stream } = plan.video;
  const init = join(partsFolder, initName(tools.installation, plan));
  const { start, trailers } = await gather(plan, init, join(folder, "picture.mp4"));
  const decode = wholeDecode(plan);
  decode.chunks[0].from = Math.round((start - clockOf([plan])(0)) / tickOf(stream.timeBase));
  await writeFile(join(folder, "picture.txt"), chunkList(decode, plan, ["picture.mp4"]));
  const audio = namedParts(tools.installation, decode, soundTask, plan).map(({ name }) =>
    join(partsFolder, name),
  );
  const sounds = await Promise.all(audio.map(trailerOf));
  // All parts of a task have its one account of the damage.
  const damages = [...trailers, ...sounds.slice(0, 1)].map(({ damage }) => damage);
  const excerpts = allExcerpts([...trailers, ...sounds].map((trailer) => trailer.excerpts));

  const joined = await withMp4Subtitles(tools, plan, folder, (plan) =>
    encodeInOnePass(tools, plan, joinWebCommand(decode, plan, { lists: ["picture.txt"], audio }), options),
  );
  const frames = await indexFrames(tools, joined.path, 0);
  if (!hasEveryFrame(plan, await framesOf(tools, plan.source, stream), frames))
    throw new CannotSplit("the joined frames are not the source's");
  return { ...joined, excerpts, frames: frames.frames, damage: totalDamage([...damages, joined.damage]) };
}
