import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, hasCode, messageOf, type ResolvedOptions, type SubtitleFile } from "@ffleet/job";
import {
  checkProof,
  type Damage,
  noteDamage,
  type OptionFile,
  type Plan,
  proofCommand,
  type ReadDub,
  type ReadSubtitles,
  type StagedFile,
  type VideoFiles,
  videoStreams,
} from "@ffleet/media";
import { readDub } from "../probe/read-dub.ts";
import { probeOption, readOption } from "../probe/read-option.ts";
import { cuesOfFile } from "../subtitles/read-file.ts";
import type { Purpose } from "./preset.ts";

// The files that the options of `web` and `hls` name.

type Options = Pick<ResolvedOptions<"web">, "subtitles" | "watermark" | "audio" | "still">;

async function readSubtitles(
  tools: Tools,
  { file, encoding, ...labels }: SubtitleFile,
  earlier: ReadSubtitles[],
): Promise<ReadSubtitles> {
  const name = `subtitles.${earlier.length}.file`;
  // An ASS file may hold its fonts.
  const bytes = await readOption(tools, file, { name, maxMegabytes: 20 });
  if (bytes.length === 0) throw new FleetError("INPUT_UNREADABLE", `${name} is empty`);
  try {
    const others = earlier.map(({ cues }) => cues);
    return { ...labels, ...(await cuesOfFile(bytes, { encoding, others, tools, burn: labels.burn })) };
  } catch (error) {
    if (!hasCode(error, "INPUT_UNREADABLE")) throw error;
    throw new FleetError("INPUT_UNREADABLE", `${name}: ${messageOf(error)}`);
  }
}

async function readPicture(tools: Tools, path: string, name: string): Promise<OptionFile> {
  const bytes = await readOption(tools, path, { name, maxMegabytes: 50 });
  const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 16);
  return { hash, source: await probeOption(tools, path, name) };
}

export async function readVideoFiles(
  tools: Tools,
  { subtitles: texts = [], audio: dubs = [], watermark, still }: Options,
  { source, isForParts }: Purpose,
): Promise<VideoFiles> {
  const subtitles: ReadSubtitles[] = [];
  // Tracks of subtitles are added when the parts are joined.
  for (const file of isForParts && !texts.some(({ burn }) => burn) ? [] : texts)
    subtitles.push(await readSubtitles(tools, file, subtitles));
  const audio: ReadDub[] = [];
  for (const [n, { file, ...labels }] of dubs.entries())
    audio.push({ ...labels, ...(await readDub(tools, file, `audio.${n}.file`)) });
  const hasVideo = videoStreams(source.facts).length > 0;
  return {
    subtitles,
    audio,
    watermark: watermark && { ...watermark, ...(await readPicture(tools, watermark.image, "the watermark")) },
    still: still && !hasVideo ? await readPicture(tools, still, "the still") : undefined,
  };
}

async function stagePicture(tools: Tools, { what, command, memory }: StagedFile, cwd: string): Promise<void> {
  const damage: Damage = { errors: 0, lostPackets: {} };
  const run = tools.ffmpeg(command, { cwd, memory, onStderr: (line) => noteDamage(damage, line) });
  await run.catch((error: unknown) => {
    if (!hasCode(error, "FFMPEG_FAILED") || Object.keys(damage.lostPackets).length === 0) throw error;
  });
  // ffmpeg makes what it can of a damaged picture, and that would be on every frame.
  if (damage.errors > 0) throw new FleetError("INPUT_UNREADABLE", `${what} is damaged, and does not decode`);
}

/** Writes what a video's filters open. Throws UNSUPPORTED if this host's fonts cannot draw its subtitles. */
export async function stageVideoFiles(tools: Tools, { video }: Plan, folder: string): Promise<void> {
  for (const file of video?.staged ?? []) await stagePicture(tools, file, folder);
  if (!video?.scripts) return;
  for (const [name, text] of Object.entries(video.scripts)) await writeFile(join(folder, name), text);
  const log: string[] = [];
  await tools.ffmpeg(proofCommand, { cwd: folder, onStderr: (line) => log.push(line) });
  checkProof(log);
}
