import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError } from "@ffleet/job";
import {
  CueReader,
  cueListArguments,
  decodeText,
  encodeCuesCommand,
  fileOf,
  hasCues,
  isEmbedded,
  type Plan,
  srt,
} from "@ffleet/media";
import { inSteps } from "../in-steps.ts";
import { listLines } from "../probe/ffprobe.ts";
import { inBatches } from "../subtitles/write.ts";

/** The plan with the cues of the source's own subtitle streams, for which the whole source is read unless `interval` is set. */
export async function withCues<P extends Plan>(tools: Tools, plan: P, interval?: string): Promise<P> {
  const streams = plan.subtitles.filter(isEmbedded);
  if (streams.length === 0) return plan;
  const reader = new CueReader(
    streams,
    plan.subtitles.filter(hasCues).map(({ cues }) => cues),
  );
  await listLines(tools, fileOf(plan.source), cueListArguments, (line) => reader.add(line), interval);
  const subtitles = [];
  const warnings = [...plan.warnings];
  for (const track of plan.subtitles) {
    const read = hasCues(track)
      ? { track, warnings: [] }
      : await inSteps(reader.read(track, await decodeText(reader.bytesOf(track)), plan), tools);
    if (read.track) subtitles.push(read.track);
    warnings.push(...read.warnings);
  }
  return { ...plan, subtitles, warnings };
}

/** ffmpeg holds all of an MP4's cues in memory, and one that overlaps others is written many times over. */
const mostStagedCharacters = 100e6;

/** Writes the files from which ffmpeg makes an MP4's subtitle tracks. */
export async function stageCues(tools: Tools, plan: Plan, folder: string): Promise<void> {
  let characters = 0;
  function* counted(batches: Iterable<string>): Generator<string> {
    for (const batch of batches) {
      characters += batch.length;
      if (characters > mostStagedCharacters)
        throw new FleetError(
          "INPUT_UNREADABLE",
          "the subtitles overlap too much for an MP4; use hls for them",
        );
      yield batch;
    }
  }
  for (const { name, cues } of plan.subtitles.filter(hasCues))
    await writeFile(join(folder, `${name}.srt`), counted(inBatches(srt(cues))));
  const encoding = encodeCuesCommand(plan);
  if (encoding) await tools.ffmpeg(encoding, { cwd: folder });
}
