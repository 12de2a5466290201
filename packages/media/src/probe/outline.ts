import { boxIn, movieOf } from "./boxes.ts";
import { childrenOf, field, ids, readMatroska } from "./ebml.ts";
import { descriptionsOf } from "./mp4-tracks.ts";
import { type ReadAt, signatures } from "./promised-size.ts";

/** As much of a file's facts as decides how to probe it. */
export interface Outline {
  container: string;
  seconds?: number;
  streams: { kind: string; codec: string }[];
}

/** ffmpeg's names for the usual codecs, by those in MP4 and Matroska. */
const codecs: [RegExp, string][] = [
  [/^avc[13]$|^V_MPEG4\/ISO\/AVC/, "h264"],
  [/^(hvc1|hev1)$|^V_MPEGH\/ISO\/HEVC/, "hevc"],
  [/^mp4v$|^V_MPEG4\/ISO\/ASP/, "mpeg4"],
  [/^V_VP8/, "vp8"],
];

const video = (name = "") => ({ kind: "video", codec: codecs.find(([own]) => own.test(name))?.[1] ?? name });

async function mp4Outline(read: ReadAt, size: number): Promise<Outline> {
  const { movie, tracks } = await movieOf(read, size);
  const { duration = 0, timescale = 0 } = (movie && (await boxIn(read, movie, "mvhd"))) ?? {};
  const streams = [];
  for (const track of tracks) {
    if ((await boxIn(read, track, "hdlr"))?.handler === "vide")
      streams.push(video((await descriptionsOf(read, track, "video"))[0]?.type));
  }
  return { container: "mov", seconds: duration / timescale || undefined, streams };
}

async function matroskaOutline(read: ReadAt, size: number): Promise<Outline> {
  const info = await readMatroska(read, size, ids.info);
  const length = Buffer.from(childrenOf(info, ids.duration)[0] ?? []);
  const ticks = length.length === 8 ? length.readDoubleBE() : length.length === 4 ? length.readFloatBE() : 0;
  const streams = childrenOf(await readMatroska(read, size, ids.tracks), ids.trackEntry)
    .filter((track) => childrenOf(track, ids.video).length > 0)
    .map((track) => video(Buffer.from(childrenOf(track, ids.codecId)[0] ?? []).toString()));
  const seconds = (ticks * (field(info, ids.timestampScale) ?? 1e6)) / 1e9;
  return { container: "matroska", seconds: seconds || undefined, streams };
}

/** The length and the videos that the headers of an MP4 or a Matroska file state. Any other file shows none. */
export async function readOutline(read: ReadAt, size: number): Promise<Outline> {
  const head = Buffer.from(await read(0, 8)).toString("latin1");
  if (signatures.mp4.test(head)) return mp4Outline(read, size);
  return signatures.matroska.test(head) ? matroskaOutline(read, size) : { container: "", streams: [] };
}
