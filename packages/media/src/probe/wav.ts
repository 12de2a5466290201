import { soundFacts } from "../audio/sound-facts.ts";
import type { MediaFacts } from "./facts.ts";
import { type Box, boxesIn, type Layout, layouts } from "./layouts.ts";
import type { ReadAt } from "./promised-size.ts";

/** No file has so many. */
const mostChunks = 256;

/** The chunks of a WAV, an RF64 or an AIFF file. Any other file has none. */
export async function wavChunks(read: ReadAt, size: number): Promise<Box[]> {
  const start = Buffer.concat([await read(0, 36)], 36);
  const text = start.toString("latin1");
  if (!/^(RIFF|RF64|BW64).{4}WAVE|^FORM/s.test(text)) return [];
  const layout: Layout = (head) => {
    const chunk = (text.startsWith("FORM") ? layouts.aiff : layouts.riff)(head);
    // The length of over 4 GB of samples is in a first chunk of its own.
    const content = Number(start.readBigUInt64LE(28));
    return chunk.type === "data" && text.startsWith("ds64", 12)
      ? { ...chunk, content, gap: content % 2 }
      : chunk;
  };
  return boxesIn(read, { from: 12, to: size }, layout, { most: mostChunks });
}

/** DTS and S/PDIF pose as samples in a WAV, and may begin after a silence. */
const syncWords = ["ff1f00e8f107", "1fffe80007f1", "fe7f0180", "7ffe8001", "72f81f4e"];

/** So do MPEG audio, AAC and AC-3, whose frames then come first. */
function posesAsSamples(samples: Buffer): boolean {
  const first = Math.max(0, samples.findIndex(Boolean));
  const isFrame = /^(ff[ef].[1-9a-e]|fff[0189]|0b77|770b)/.test(samples.toString("hex", first, first + 3));
  return isFrame || syncWords.some((word) => samples.includes(word, 0, "hex"));
}

/** As far as ffmpeg searches the samples for another codec. */
const searchedBytes = 2 ** 19;

/** By their masks, in an extensible header. */
const channelLayouts: Record<string, string | undefined> = { "1/4": "mono", "2/3": "stereo" };

/** The end of the identifier of every usual format, in an extensible header. */
const usualGuid = "000000001000800000aa00389b71";

function formatOf(format: Buffer) {
  if (![16, 18, 40].includes(format.length)) return undefined;
  const word = (at: number) => format.readUInt16LE(at);
  const [channels, sampleRate, depth] = [word(2), format.readUInt32LE(4), word(14)];
  const isExtensible = word(0) === 0xfffe && format.toString("hex", 26) === usualGuid;
  const samples = { 1: "s", 3: "f" }[word(isExtensible ? 24 : 0)];
  const codec = depth === 8 && samples === "s" ? "pcm_u8" : `pcm_${samples}${depth}le`;
  const layout = isExtensible ? channelLayouts[`${channels}/${word(20)}`] : undefined;
  const isUsual = isExtensible ? layout && word(18) === depth : channels === 1 || channels === 2;
  const isPacked = /u8|s16|s24|s32|f32|f64/.test(codec) && 8 * word(12) === channels * depth;
  if (!isUsual || !isPacked || sampleRate < 8000 || sampleRate > 384_000) return undefined;
  return { codec, sampleRate, channels, layout, depth, bitrate: sampleRate * channels * depth };
}

/** A list that holds only the name of the program that wrote the file. */
const encoderList = /^INFOISFT.\0{3}([ -~]+)\0{1,2}$/s;

/**
 * What ffprobe would say of a whole mono or stereo WAV of plain samples. Undefined for any other file, and for one with
 * labels, unless its caller `skipsLabels` that ffmpeg reads by itself.
 */
export async function readWav(
  read: ReadAt,
  size: number,
  { skipsLabels = false } = {},
): Promise<MediaFacts | undefined> {
  const chunks = await wavChunks(read, size);
  const names = chunks.map(({ type }) => type).filter((name) => !["fact", "JUNK", "FLLR"].includes(name));
  const end = chunks.at(-1)?.to ?? 0;
  const data = chunks.find(({ type }) => type === "data");
  if (!data || ![end, end + (end % 2)].includes(size) || size >= 2 ** 31) return undefined;
  const contentOf = async (name: string, most: number) => {
    const chunk = chunks.find((chunk) => chunk.type === name);
    return Buffer.from(chunk ? await read(chunk.from, Math.min(chunk.to - chunk.from, most)) : []);
  };
  const encoder = encoderList.exec((await contentOf("LIST", 512)).toString("latin1"))?.[1];
  const isBare = names.length === (encoder ? 3 : 2);
  const isRead = skipsLabels ? !names.some((name) => /id3 /i.test(name)) : isBare;
  const format = isRead && formatOf(await contentOf("fmt ", 64));
  if (!format || data.to - data.from < 64 || posesAsSamples(await contentOf("data", searchedBytes)))
    return undefined;
  const samples = Math.floor((8 * (data.to - data.from)) / (format.channels * format.depth));
  const seconds = Number((samples / format.sampleRate).toFixed(6));
  return { ...soundFacts("wav", { ...format, seconds, isDefault: false }), tags: encoder ? { encoder } : {} };
}
