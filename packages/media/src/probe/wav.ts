import type { AudioStream, MediaFacts, Tags } from "./facts.ts";
import type { ReadAt } from "./promised-size.ts";

/** `from` and `to` are those of its content, as its header states them. */
interface Chunk {
  name: string;
  from: number;
  to: number;
}

/** No file has so many. */
const mostChunks = 64;

/** The chunks of a WAV, an RF64 or an AIFF file. Any other file has none. */
export async function wavChunks(read: ReadAt, size: number): Promise<Chunk[]> {
  const head = Buffer.from(await read(0, 36));
  const form = /^(RIFF|RF64)(?=.{4}WAVE)|^FORM/s.exec(head.toString("latin1"))?.[0];
  const chunks: Chunk[] = [];
  for (let at = 12; form && at + 8 <= size && chunks.length < mostChunks; ) {
    const header = Buffer.from(await read(at, 8));
    const name = header.toString("latin1", 0, 4);
    const stated = form === "FORM" ? header.readUInt32BE(4) : header.readUInt32LE(4);
    const length = form === "RF64" && name === "data" && at > 28 ? Number(head.readBigUInt64LE(28)) : stated;
    chunks.push({ name, from: at + 8, to: at + 8 + length });
    at += 8 + length + (length % 2);
  }
  return chunks;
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

/** By the format's tag and the bits of a sample. */
const codecs: Record<string, string | undefined> = {
  "1/16": "pcm_s16le",
  "1/24": "pcm_s24le",
  "3/32": "pcm_f32le",
};

/** By their masks, in an extensible header. */
const layouts: Record<string, string | undefined> = { "1/4": "mono", "2/3": "stereo" };

function formatOf(format: Buffer) {
  if (![16, 18, 40].includes(format.length)) return undefined;
  const [channels, sampleRate, depth] = [
    format.readUInt16LE(2),
    format.readUInt32LE(4),
    format.readUInt16LE(14),
  ];
  const isExtensible =
    format.readUInt16LE(0) === 0xfffe && format.toString("hex", 26) === "000000001000800000aa00389b71";
  const codec = codecs[`${format.readUInt16LE(isExtensible ? 24 : 0)}/${depth}`];
  const layout = isExtensible ? layouts[`${channels}/${format.readUInt32LE(20)}`] : undefined;
  const isUsual = isExtensible
    ? layout && format.readUInt16LE(18) === depth
    : channels === 1 || channels === 2;
  const isPacked = 8 * format.readUInt16LE(12) === channels * depth;
  if (!codec || !isUsual || !isPacked || sampleRate < 8000 || sampleRate > 384_000) return undefined;
  return { codec, sampleRate, channels, layout, depth, bitrate: sampleRate * channels * depth };
}

/** Undefined unless the list is only the name of the program that wrote the file. */
function tagsIn(list: Buffer): Tags | undefined {
  if (list.length === 0) return {};
  const encoder = /^INFOISFT.\0{3}([ -~]+)\0{1,2}$/s.exec(list.toString("latin1"))?.[1];
  return encoder === undefined ? undefined : { encoder };
}

/** What ffprobe would say of a whole mono or stereo WAV of plain samples, without tags. Undefined for any other file. */
export async function readWav(read: ReadAt, size: number): Promise<MediaFacts | undefined> {
  const chunks = (await wavChunks(read, size)).filter(({ name }) => !["fact", "JUNK", "FLLR"].includes(name));
  const isPlain = /^fmt ,(data|LIST,data|data,LIST)$/.test(chunks.map(({ name }) => name).join());
  if (!isPlain || chunks.at(-1)?.to !== size || size >= 2 ** 31) return undefined;
  const contentOf = async (name: string, most: number) => {
    const { from = 0, to = 0 } = chunks.find((chunk) => chunk.name === name) ?? {};
    return {
      length: to - from,
      bytes: Buffer.from(to > from ? await read(from, Math.min(to - from, most)) : []),
    };
  };
  const format = formatOf((await contentOf("fmt ", 64)).bytes);
  const tags = tagsIn((await contentOf("LIST", 512)).bytes);
  const data = await contentOf("data", searchedBytes);
  if (!format || !tags || data.length < 64 || posesAsSamples(data.bytes)) return undefined;
  const samples = Math.floor((8 * data.length) / (format.channels * format.depth));
  const seconds = Number((samples / format.sampleRate).toFixed(6));
  const flags = { isDefault: false, isForced: false, roles: [], sideData: [], tags: {} };
  const stream: AudioStream = {
    kind: "audio",
    index: 0,
    ...format,
    ...flags,
    seconds,
    sample: { packets: 1, frames: 1 },
  };
  return { container: "wav", start: 0, seconds, streams: [stream], chapters: [], tags };
}
