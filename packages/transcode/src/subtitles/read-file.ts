import { createHash, subtle } from "node:crypto";
import type { Tools } from "@ffleet/ffmpeg";
import { type Amount, checkAmounts, decodeText, type FileCues, readCues } from "@ffleet/media";
import { LRUCache } from "lru-cache";
import { inSteps } from "../in-steps.ts";

/** By their files' contents. A job's outputs often name the same files, and a long job is planned again for its join. */
const parsed = new LRUCache<string, FileCues>({
  max: 200,
  maxSize: 64 * 2 ** 20,
  sizeCalculation: ({ cues, ass = "" }) => 1 + cues.bytes + ass.length,
});

interface CueOptions {
  encoding?: string;
  /** The output's earlier tracks, with which it shares the limits. */
  others?: Amount[];
  tools?: Tools;
  /** It is to be drawn, for which the text of an ASS file is kept. */
  burn?: boolean;
}

/** The cues of a subtitle file. Throws INPUT_UNREADABLE. */
export async function cuesOfFile(bytes: Uint8Array, options: CueOptions = {}): Promise<FileCues> {
  const { encoding, others = [], tools, burn } = options;
  const digest = await subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>);
  const key = `${Buffer.from(digest).toString("hex")} ${encoding} ${burn}`;
  let file = parsed.get(key);
  if (!file) {
    const { text, guessed } = await decodeText(bytes, encoding);
    const read = await inSteps(readCues(text, others), tools);
    const hash = createHash("sha256").update(key).digest("hex").slice(0, 16);
    file = { ...read, hash, guessed, ...(burn && read.isAss && { ass: text.replace(/\r\n?/g, "\n") }) };
    parsed.set(key, file);
  }
  checkAmounts([...others, file.cues]);
  return file;
}
