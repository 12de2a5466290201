import type { Tools } from "@ffleet/ffmpeg";
import type { Source } from "@ffleet/media";
import { tallyPackets } from "./ffprobe.ts";
import { explainRefusal } from "./probe.ts";

/** How long an input lasts by its packets, whatever its header says. It reads the whole file, and decodes nothing. */
export async function trueLength(tools: Tools, source: Source): Promise<number> {
  const { extents } = await tallyPackets(tools, source).catch(explainRefusal);
  const played = source.facts.streams.filter(({ kind }) => kind === "audio" || kind === "video");
  const spans = played.flatMap(({ index }) => extents.get(index) ?? []);
  const start = Math.min(...spans.map((span) => span.start));
  // Packets whose times overlap are still all decoded.
  return Math.max(0, ...spans.map(({ end, stated }) => Math.max(end - start, stated * 0.95)));
}
