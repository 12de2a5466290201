import {
  type AudioPlan,
  type AudioStream,
  type MediaFacts,
  mayLoseTags,
  type Plan,
  promisedSize,
  type ReadAt,
  readM4a,
} from "@ffleet/media";
import type { IFormat } from "music-metadata";
import { withFile } from "../probe/read-file.ts";

interface Container {
  /** ffmpeg's name for the demuxer. */
  name: string;
  signature: RegExp;
  mimeType: string;
  /** A larger file is not read. */
  mostBytes: number;
  /** Corrects the tag reader where ffprobe would say otherwise. Undefined for a file that needs a real probe. */
  refine: (format: IFormat, file: OpenFile) => Promise<Refined | undefined> | Refined | undefined;
}

interface OpenFile {
  bytes: Buffer;
  read: ReadAt;
  size: number;
}

type Refined = Pick<AudioStream, "codec"> & Partial<AudioStream>;

const megabyte = 2 ** 20;

/** How an extensible WAV header says that its samples are floats. */
const floatGuid = Buffer.from("0300000000001000800000aa00389b71", "hex");

/** DTS and S/PDIF pose as samples in a WAV, and may begin after a silence. */
const syncWords = ["ff1f00e8f107", "1fffe80007f1", "fe7f0180", "7ffe8001", "72f81f4e"].map((hex) =>
  Buffer.from(hex, "hex"),
);

/** So do MPEG audio, AAC and AC-3, whose frames then come first. */
function posesAsSamples(wav: Buffer): boolean {
  const samples = wav.subarray(wav.indexOf("data") + 8);
  const first = Math.max(0, samples.findIndex(Boolean));
  const isFrame = /^(ff[ef].[1-9a-e]|fff[0189]|0b77|770b)/.test(samples.toString("hex", first, first + 3));
  return isFrame || syncWords.some((word) => samples.includes(word));
}

const readerOf =
  (bytes: Buffer): ReadAt =>
  async (offset, length) =>
    bytes.subarray(offset, offset + length);

const containers: Container[] = [
  {
    name: "wav",
    signature: /^RIFF.{4}WAVE/s,
    mimeType: "audio/wav",
    mostBytes: 6 * megabyte,
    refine({ codec = "", bitsPerSample: depth }, { bytes }) {
      if (!/^PCM$|IEEE_FLOAT|65534/.test(codec) || posesAsSamples(bytes)) return undefined;
      const isFloat = codec === "IEEE_FLOAT" || bytes.subarray(0, 1024).includes(floatGuid);
      return { codec: depth === 8 ? "pcm_u8" : `pcm_${isFloat ? "f" : "s"}${depth}le`, depth };
    },
  },
  {
    name: "flac",
    signature: /^fLaC/,
    mimeType: "audio/flac",
    mostBytes: 6 * megabyte,
    refine: ({ bitsPerSample }) => ({ codec: "flac", depth: bitsPerSample }),
  },
  {
    name: "mp3",
    signature: /^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/,
    mimeType: "audio/mpeg",
    mostBytes: megabyte,
    refine({ codec = "", duration = 0, bitrate = 0 }, { size }) {
      const isAllThere = size * 8 >= 0.95 * duration * bitrate;
      return codec.endsWith("Layer 3") && isAllThere ? { codec: "mp3" } : undefined;
    },
  },
  {
    name: "mov",
    signature: /^.{4}ftyp/s,
    mimeType: "audio/mp4",
    mostBytes: megabyte,
    refine: (_, { read, size }) => readM4a(read, size),
  },
  {
    name: "ogg",
    signature: /^OggS/,
    mimeType: "audio/ogg",
    mostBytes: megabyte,
    refine({ codec = "" }) {
      // An Opus header states the rate of what was encoded, not of what comes out.
      if (codec === "Opus") return { codec: "opus", sampleRate: 48_000 };
      return codec.startsWith("Vorbis") ? { codec: "vorbis" } : undefined;
    },
  },
];

/** ffmpeg makes these of most files' headers, whatever their tags are called there. */
const usualTags = ["major_brand", "minor_version", "compatible_brands", "encoder"];

function repeatsATag(tags: { id: string }[]): boolean {
  return new Set(tags.map(({ id }) => id)).size < tags.length;
}

async function isWhole(read: ReadAt, size: number): Promise<boolean> {
  return ((await promisedSize(read, size)) ?? size) <= size;
}

async function parse(read: ReadAt, size: number) {
  const head = Buffer.from(await read(0, 12)).toString("latin1");
  const container = containers.find(({ signature }) => signature.test(head));
  if (!container || size > container.mostBytes) return undefined;
  const bytes = Buffer.from(await read(0, size));
  const file = { bytes, size, read: readerOf(bytes) };
  if (!(await isWhole(file.read, size))) return undefined;

  const { parseBuffer } = await import("music-metadata");
  const parsed = await parseBuffer(bytes, container.mimeType, { duration: true });
  const refined = await container.refine(parsed.format, file);
  return refined && { ...parsed, container, refined, size };
}

/**
 * What the headers of a whole, plain audio file say, read without a process; undefined for any other file.
 * The facts hold the names of its tags, but no values.
 */
export async function readHeaders(path: string): Promise<MediaFacts | undefined> {
  const found = await withFile(path, parse);
  if (!found || found.format.hasVideo || found.common.picture) return undefined;
  const { container, format, native, refined, size } = found;
  // ffmpeg would miss that tag.
  if (container.name === "wav" && format.tagTypes.some((type) => type.startsWith("ID3"))) return undefined;

  const names = Object.values(native).flatMap((tags) => tags.map(({ id }) => id.replace(/.*:/, "")));
  // It would also keep one value of several, but for those of Vorbis comments.
  if (["mp3", "mov"].includes(container.name) && Object.values(native).some(repeatsATag)) return undefined;
  const tags = Object.fromEntries([...usualTags, ...names].map((name) => [name.toLowerCase(), ""]));
  return factsOf(container.name, {
    seconds: format.duration,
    sampleRate: format.sampleRate ?? 0,
    channels: format.numberOfChannels ?? 0,
    // Where a stream states none, as Opus never does, its whole file is counted.
    bitrate: (refined.codec !== "opus" && format.bitrate) || (8 * size) / (format.duration ?? 1),
    tags,
    ...refined,
  });
}

/** The facts of an output, if it is an m4a that is to hold nothing but mono or stereo sound. They lack its tags. */
export async function readPlainM4a(plan: Plan, path: string): Promise<MediaFacts | undefined> {
  const isPlain = isAudio(plan) && plan.format === "m4a" && !plan.cover && plan.chapters.length === 0;
  const found =
    isPlain &&
    !mayLoseTags(plan) &&
    plan.audio[0].channels <= 2 &&
    plan.audio[0].encoder &&
    (await withFile(path, async (read, size) => (await isWhole(read, size)) && readM4a(read, size)));
  return found ? factsOf("mov", { ...found, tags: {} }) : undefined;
}

export function isAudio(plan: Plan): plan is AudioPlan {
  return plan.kind === "audio";
}

function factsOf(
  container: string,
  found: Refined & Pick<AudioStream, "sampleRate" | "channels" | "tags">,
): MediaFacts {
  const stream: AudioStream = {
    kind: "audio",
    index: 0,
    isDefault: true,
    isForced: false,
    sample: { packets: 0, frames: 0 },
    ...found,
  };
  return { container, start: 0, seconds: stream.seconds, streams: [stream], chapters: [], tags: stream.tags };
}
