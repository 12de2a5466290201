import {
  type AudioPlan,
  type AudioStream,
  type MediaFacts,
  mayLoseTags,
  type Plan,
  promisedSize,
  type ReadAt,
  readM4a,
  readWav,
  soundFacts,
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
  refine: (format: IFormat, read: ReadAt, size: number) => Promise<Refined | undefined> | Refined | undefined;
}

type Refined = Pick<AudioStream, "codec"> & Partial<AudioStream>;

const megabyte = 2 ** 20;
const mostLosslessBytes = 6 * megabyte;

const containers: Container[] = [
  {
    name: "flac",
    signature: /^fLaC/,
    mimeType: "audio/flac",
    mostBytes: mostLosslessBytes,
    refine: ({ bitsPerSample }) => ({ codec: "flac", depth: bitsPerSample }),
  },
  {
    name: "mp3",
    signature: /^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/,
    mimeType: "audio/mpeg",
    mostBytes: megabyte,
    refine({ codec = "", duration = 0, bitrate = 0 }, _, size) {
      const isAllThere = size * 8 >= 0.95 * duration * bitrate;
      return codec.endsWith("Layer 3") && isAllThere ? { codec: "mp3" } : undefined;
    },
  },
  {
    name: "mov",
    signature: /^.{4}ftyp/s,
    mimeType: "audio/mp4",
    mostBytes: megabyte,
    refine: (_, read, size) => readM4a(read, size),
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

const tagsNamed = (names: string[]) =>
  Object.fromEntries([...usualTags, ...names].map((name) => [name.toLowerCase(), ""]));

function repeatsATag(tags: { id: string }[]): boolean {
  return new Set(tags.map(({ id }) => id)).size < tags.length;
}

async function isWhole(read: ReadAt, size: number): Promise<boolean> {
  return ((await promisedSize(read, size)) ?? size) <= size;
}

async function parse(read: ReadAt, size: number): Promise<MediaFacts | undefined> {
  const head = Buffer.from(await read(0, 12)).toString("latin1");
  const container = containers.find(({ signature }) => signature.test(head));
  if (!container) {
    const wav = size > mostLosslessBytes ? undefined : await readWav(read, size, { skipsLabels: true });
    return wav && { ...wav, tags: tagsNamed([]) };
  }
  if (size > container.mostBytes || !(await isWhole(read, size))) return undefined;

  const { parseBuffer } = await import("music-metadata");
  const { format, common, native } = await parseBuffer(await read(0, size), container.mimeType, {
    duration: true,
  });
  const refined = await container.refine(format, read, size);
  if (!refined || format.hasVideo || common.picture) return undefined;
  // ffmpeg would keep one value of several, but for those of Vorbis comments.
  if (["mp3", "mov"].includes(container.name) && Object.values(native).some(repeatsATag)) return undefined;
  const names = Object.values(native).flatMap((tags) => tags.map(({ id }) => id.replace(/.*:/, "")));
  return soundFacts(container.name, {
    seconds: format.duration,
    sampleRate: format.sampleRate ?? 0,
    channels: format.numberOfChannels ?? 0,
    // Where a stream states none, as Opus never does, its whole file is counted.
    bitrate: (refined.codec !== "opus" && format.bitrate) || (8 * size) / (format.duration ?? 1),
    tags: tagsNamed(names),
    ...refined,
  });
}

/**
 * What the headers of a whole, plain audio file say, read without a process; undefined for any other file.
 * The facts hold no values of tags, and of a WAV not all their names.
 */
export function readHeaders(path: string): Promise<MediaFacts | undefined> {
  return withFile(path, parse);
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
  return found ? soundFacts("mov", found) : undefined;
}

export function isAudio(plan: Plan): plan is AudioPlan {
  return plan.kind === "audio";
}
