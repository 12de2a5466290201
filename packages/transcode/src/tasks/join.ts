import { createReadStream } from "node:fs";
import { readFile, realpath, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import {
  allExcerpts,
  chunkList,
  cutByClock,
  type Damage,
  type Decode,
  type Excerpts,
  FragmentReader,
  gatheredDecode,
  isCuttable,
  isSeekable,
  type Plan,
  readTrailer,
  segmentSeconds,
  type Task,
  tapFile,
  tasksOf,
  totalDamage,
  type VideoPlan,
  type WebPlan,
} from "@ffleet/media";
import { encode } from "../carry-out.ts";
import type { Encoded, EncodeOptions } from "../encode/pass.ts";
import { presetNamed } from "../presets/registry.ts";
import { framesOf } from "../probe/ffprobe.ts";
import { withFile } from "../probe/read-file.ts";
import { CannotSplit } from "./cannot-split.ts";
import { initName, inspectPart, type NamedPart, namedParts } from "./part-file.ts";

interface JoinOptions extends EncodeOptions {
  /** Holds each part under its name. */
  partsFolder: string;
}

type Found = NamedPart & { task: Task; path: string; bytes: number; damage: Damage; excerpts?: Excerpts };

/** An output's parts, for each task in order. */
async function findParts(tools: Tools, decode: Decode, plan: Plan, partsFolder: string): Promise<Found[][]> {
  const found: Found[][] = [];
  for (const task of tasksOf(decode)) {
    const parts = namedParts(tools.installation, decode, task, plan).map(async (part) => {
      const path = join(partsFolder, part.name);
      const trailer = await withFile(path, readTrailer);
      if (!trailer) throw new CannotSplit("a part is not complete");
      return { ...part, ...trailer, task, path };
    });
    found.push(await Promise.all(parts));
  }
  return found;
}

/** A track has one set of codec parameters, so all its chunks must share it. */
async function assertAlike(chunks: Found[]): Promise<void> {
  const formats = new Set<string | undefined>();
  for (const part of chunks) formats.add(await inspectPart(part, part.task, part.path));
  if (formats.size > 1) throw new CannotSplit("the chunks differ in their codec parameters");
}

async function gather(parts: Pick<Found, "path" | "bytes">[], path: string): Promise<void> {
  async function* blocks() {
    for (const { path, bytes } of parts) if (bytes > 0) yield* createReadStream(path, { end: bytes - 1 });
  }
  await writeFile(path, blocks());
}

/** For each rendition, the files of its chunks, from the folder of the join. */
async function findChunks(decode: Decode, plan: VideoPlan, found: Found[][], { folder }: JoinOptions) {
  const here = await realpath(folder);
  const paths = [];
  for (const n of plan.video.renditions.keys()) {
    const chunks = found.flatMap((parts) => parts.filter(({ kind }) => kind === "video")[n] ?? []);
    await assertAlike(chunks);
    // A list cannot spell every path. Relative ones leave out all that the two folders have in common.
    paths.push(chunks.map(({ path }) => relative(here, path)));
  }
  if (/[\n\r]/.test(paths.join())) throw new CannotSplit("a folder's name has a line break");
  return { decode, paths };
}

/** Writes segments end to end after their header, which makes them one chunk. */
async function gatherSegments(tools: Tools, plan: WebPlan, found: Found[][], options: JoinOptions) {
  const init = join(options.partsFolder, initName(tools.installation, plan));
  const header = await readFile(init).catch(() => undefined);
  const segments = found.flat().filter(({ kind, bytes }) => kind === "video" && bytes > 0);
  const [first] = segments[0] ? await new FragmentReader(header).add(await readFile(segments[0].path)) : [];
  if (!header || !first) throw new CannotSplit("no segment has a frame");
  await gather([{ path: init, bytes: header.length }, ...segments], join(options.folder, "segments.mp4"));
  const index = await framesOf(tools, plan.source, plan.video.stream);
  return { decode: gatheredDecode(plan, first.start, index), paths: [["segments.mp4"]] };
}

/** Makes one output of a decode from its parts. Throws CannotSplit if they do not make it exactly. */
export async function joinOutput(
  tools: Tools,
  decode: Decode,
  plan: Plan,
  options: JoinOptions,
): Promise<Encoded> {
  const preset = presetNamed(plan.kind);
  // Each segment has its own account of the damage and its own excerpts, as a chunk has.
  const cuts = isSeekable(plan) ? cutByClock(plan, segmentSeconds) : decode;
  const found = await findParts(tools, { ...decode, ...cuts }, plan, await realpath(options.partsFolder));
  // All parts of a task have its one account of the damage.
  const damage = totalDamage(found.flatMap(([part]) => part?.damage ?? []));
  if (preset.finish) {
    const path = join(options.folder, tapFile);
    await gather(found.flat(), path);
    return preset.finish(tools, plan, { path, damage }, options);
  }
  if (!isCuttable(plan)) throw new TypeError(`a ${plan.kind} plan has no parts`);
  const pictures = await (isSeekable(plan)
    ? gatherSegments(tools, plan, found, options)
    : findChunks(decode, plan, found, options));
  const lists = [];
  for (const [n, paths] of pictures.paths.entries()) {
    lists.push(`chunks-${n}.txt`);
    await writeFile(join(options.folder, `chunks-${n}.txt`), chunkList(pictures.decode, plan, paths));
  }
  const audio = found.flat().flatMap(({ kind, path }) => (kind === "audio" ? path : []));
  const parts = { decode: pictures.decode, files: { lists, audio } };
  const joined = await encode(tools, { ...plan, parts }, options);
  // Each rung of a chunk has the same pictures of the source.
  const excerpts = found.flatMap((parts) => parts.filter(({ kind }, n) => n === 0 || kind === "audio"));
  return {
    ...joined,
    damage: totalDamage([damage, joined.damage]),
    excerpts: allExcerpts(excerpts.map((part) => part.excerpts)),
  };
}
