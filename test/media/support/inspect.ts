import { execa } from "execa";
import { ffmpeg, installation } from "./workshop.ts";

// These read outputs with ffmpeg alone, so that a fault in ffleet's own probe cannot hide one in its output.

type Fields = Record<string, string | number | undefined>;
type Entry = Fields & { tags?: Record<string, string>; disposition?: Record<string, number> };

export async function inspect(path: string, ...more: string[]) {
  const args = ["-v", "error", "-of", "json", "-show_format", "-show_streams", "-show_chapters", ...more];
  const { stdout } = await execa(installation.ffprobe, [...args, `file:${path}`]);
  const report: { format: Entry; streams: Entry[]; chapters: Entry[]; packets?: Entry[] } =
    JSON.parse(stdout);
  const ofType = (type: string) => report.streams.filter((stream) => stream.codec_type === type);
  const tags = Object.entries({ ...ofType("audio")[0]?.tags, ...report.format.tags });
  return {
    ...report,
    video: ofType("video"),
    audio: ofType("audio"),
    subtitles: ofType("subtitle"),
    seconds: Number(report.format.duration),
    tags: Object.fromEntries(tags.map(([name, value]) => [name.toLowerCase(), value])),
    marks: report.chapters.map(({ tags, start_time }) => [
      tags?.title,
      Number(Number(start_time).toFixed(2)),
    ]),
  };
}

/** The first frame, as raw bytes after `filters`. */
async function firstFrame(path: string, filters: string): Promise<Uint8Array> {
  const input = [...(path.endsWith(".jpg") ? ["-f", "jpeg_pipe"] : []), "-i", `file:${path}`];
  return (await ffmpeg(input, `-vf ${filters} -frames:v 1 -f rawvideo -`)).stdout;
}

/** How far the picture's colour is from the fixtures' orange, in the worst of red, green and blue. */
export async function distanceFromOrange(path: string): Promise<number> {
  const pixel = await firstFrame(path, "scale=flags=accurate_rnd+full_chroma_int,format=rgb24,crop=1:1");
  return Math.max(...[0xb0, 0x60, 0x30].map((value, n) => Math.abs(value - (pixel[n] ?? 0))));
}

/** Red, green and blue at a place in the first frame. */
export async function colourAt(path: string, x: number, y: number): Promise<number[]> {
  return [
    ...(await firstFrame(path, `scale=flags=accurate_rnd+full_chroma_int,format=rgb24,crop=1:1:${x}:${y}`)),
  ];
}

/** Which quarter of the picture is the brightest. */
export async function brightCorner(path: string) {
  const quarters = [...(await firstFrame(path, "format=gray,scale=2:2:flags=area"))];
  return ["top left", "top right", "bottom left", "bottom right"][quarters.indexOf(Math.max(...quarters))];
}

export async function brightness(path: string): Promise<number> {
  return (await firstFrame(path, "format=gray,scale=1:1:flags=area"))[0] ?? NaN;
}

/** How much more a line differs from the next than from the one after: above 1, the picture has comb lines. */
export async function combing(path: string, { turned = false } = {}): Promise<number> {
  const grey = await firstFrame(path, `select='eq(n,5)',${turned ? "transpose," : ""}format=gray`);
  const difference = (lines: number) =>
    grey
      .subarray(0, -640)
      .reduce((total, value, n) => total + Math.abs(value - (grey[n + 320 * lines] ?? 0)), 0);
  return difference(1) / difference(2);
}

async function log(path: string, args: string): Promise<string> {
  return Buffer.from((await ffmpeg("-v info", ["-i", `file:${path}`], args, "-f null -")).stderr).toString();
}

export async function loudness(path: string, { before = "anull", dualMono = false } = {}) {
  const text = await log(path, `-vn -af ${before},ebur128=peak=true:framelog=verbose:dualmono=${dualMono}`);
  const last = (name: string) => Number([...text.matchAll(new RegExp(` ${name}: +(\\S+)`, "g"))].at(-1)?.[1]);
  return { lufs: last("I"), truePeak: last("Peak") };
}

/** When the picture turns white and when the sound begins, in seconds. */
export async function onsets(path: string) {
  const text = await log(path, "-vf blackdetect=d=0.01 -af silencedetect=d=0.05:n=-30dB");
  return {
    flash: Number(/black_end:(\S+)/.exec(text)?.[1]),
    beep: Number(/silence_end: (\S+)/.exec(text)?.[1]),
  };
}
