import type { Tools } from "@ffleet/ffmpeg";
import { inputArguments, isFramedAac, type MediaFacts, type Plan } from "@ffleet/media";

/** Decodes a stream, at a small part of the cost of encoding it. */
async function changesFormat(tools: Tools, path: string, index: number): Promise<boolean> {
  const formats = new Set<string>();
  const args = ["-v", "error", "-threads", "1", "-select_streams", String(index), "-of", "csv=p=0"];
  // A frame's rate is not among ffprobe's entries, but its duration tells. Versions differ in their name for that.
  const entries = ["-show_entries", "frame=channels,pkt_duration_time,duration_time"];
  await tools.ffprobe([...args, ...entries, ...inputArguments(path)], {
    onStdout: (line) =>
      line && formats.add(line.replace(/\d\.\d+/g, (seconds) => Number(seconds).toFixed(3))),
  });
  return formats.size > 1;
}

/** The facts of a plan's source, with whether each stream that it would copy changes its format midway. Undefined if known. */
export async function withFormatChanges(tools: Tools, plan: Plan): Promise<MediaFacts | undefined> {
  const { path, facts } = plan.source;
  const changing = new Map<number, boolean>();
  for (const { stream, encoder } of plan.audio) {
    if (encoder || !isFramedAac(stream, facts) || stream.changesFormat !== undefined) continue;
    changing.set(stream.index, await changesFormat(tools, path, stream.index));
  }
  if (changing.size === 0) return undefined;
  const streams = facts.streams.map((stream) =>
    changing.has(stream.index) ? { ...stream, changesFormat: changing.get(stream.index) } : stream,
  );
  return { ...facts, streams };
}
