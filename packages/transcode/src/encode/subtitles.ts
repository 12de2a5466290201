import { open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import {
  CueReader,
  cueListArguments,
  hasCues,
  inputArguments,
  isEmbedded,
  type Plan,
  srt,
  unaskedDefaults,
  type WebPlan,
} from "@ffleet/media";
import { withFile } from "../probe/read-file.ts";
import type { Encoded } from "./pass.ts";

/** The plan with the cues of the source's own subtitle streams, for which the whole source is read unless `interval` is set. */
export async function withCues<P extends Plan>(tools: Tools, plan: P, interval?: string): Promise<P> {
  const streams = plan.subtitles.filter(isEmbedded);
  if (streams.length === 0) return plan;
  const { path, facts } = plan.source;
  const reader = new CueReader(streams);
  const part = interval ? ["-read_intervals", interval] : [];
  await tools.ffprobe([...cueListArguments, ...part, ...inputArguments(path, facts.container)], {
    onStdout: (line) => reader.add(line),
  });
  return reader.complete(plan);
}

/** Runs `write` on a plan whose subtitles lie in the folder as files, and sets the MP4's default track right. */
export async function withMp4Subtitles(
  tools: Tools,
  planned: WebPlan,
  folder: string,
  write: (plan: WebPlan) => Promise<Encoded>,
): Promise<Encoded> {
  const plan = await withCues(tools, planned);
  for (const { name, cues } of plan.subtitles.filter(hasCues))
    await writeFile(join(folder, `${name}.srt`), srt(cues));
  const encoded = await write(plan);
  const changes = await withFile(encoded.path, (read, size) => unaskedDefaults(read, size, plan.subtitles));
  for (const { position, byte } of changes) {
    const file = await open(encoded.path, "r+");
    await file.write(Uint8Array.of(byte), 0, 1, position).finally(() => file.close());
  }
  return { ...encoded, outcome: { subtitles: plan.subtitles, warnings: plan.warnings } };
}
