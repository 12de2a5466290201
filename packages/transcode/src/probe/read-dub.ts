import { createHash } from "node:crypto";
import type { Tools } from "@ffleet/ffmpeg";
import {
  browserAudio,
  checkInputIsWhole,
  Ledger,
  type ReadAt,
  type ReadDub,
  requireAudio,
  type Source,
  withMeasuredLengths,
} from "@ffleet/media";
import { tallyPackets } from "./ffprobe.ts";
import { explainRefusal, probe } from "./probe.ts";
import { withInput } from "./read-file.ts";
import { blaming } from "./read-option.ts";
import { sampleSound } from "./sample-tracks.ts";

const sample = { blocks: 32, bytes: 4096 };

/** Checkpoints already belong to the job's files, so this only tells those apart. All of one can be gigabytes. */
async function hashSample(read: ReadAt, size: number): Promise<string> {
  const hash = createHash("sha256").update(String(size));
  for (let n = 0; n < sample.blocks; n++) {
    const from = Math.floor((n * size) / sample.blocks);
    hash.update(await read(from, Math.min(sample.bytes, size - from)));
  }
  return hash.digest("hex").slice(0, 16);
}

/** The main sound of a file, with all that could change its plan. */
async function readSound(tools: Tools, path: string): Promise<Pick<ReadDub, "source" | "stream">> {
  const stated = await probe(tools, path);
  const tally = await tallyPackets(tools, { path, facts: stated });
  checkInputIsWhole(stated, tally, { errors: 0, lostPackets: {} });
  // What an MP4 states is what its edit list shows.
  const source: Source = {
    path,
    facts: stated.container === "mov" ? stated : withMeasuredLengths(stated, tally),
  };
  const context = { source, abilities: tools.installation, ledger: new Ledger(source.facts) };
  const track = browserAudio(requireAudio(context), { mustEncode: "it is a dub", maxChannels: 6 }, context);
  return { source, stream: { ...track.stream, ...(await sampleSound(tools, { source }, track)) } };
}

/** Probes a file of the `audio` option. Errors call it `name`. */
export async function readDub(
  tools: Tools,
  path: string,
  name: string,
): Promise<Pick<ReadDub, "source" | "stream" | "hash">> {
  const sound = await readSound(tools, path).catch(explainRefusal).catch(blaming(name));
  return { ...sound, hash: await withInput(tools, path, hashSample) };
}
