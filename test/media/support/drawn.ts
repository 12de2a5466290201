import { readFile } from "node:fs/promises";
import * as fc from "fast-check";
import { withMatrix } from "./fixtures.ts";
import { ffmpeg, make, write } from "./workshop.ts";

// Sources drawn from combinations. The middle of each turns white as its silence ends in a beep, and has its own hue in
// each frame.

const seconds = 3;
const eventAt = 2.2;

const videoCodecs = {
  h264: "-c:v libx264 -preset veryfast -g 20",
  "open h264": "-c:v libx264 -preset veryfast -x264-params open-gop=1:keyint=19:b-adapt=0:scenecut=0",
  hevc: "-c:v libx265 -preset ultrafast -g 20 -x265-params log-level=error:pools=none",
  mpeg2: "-c:v mpeg2video -q:v 3 -bf 2 -sc_threshold 1000000000",
  mpeg4: "-c:v mpeg4 -q:v 3",
  mjpeg: "-c:v mjpeg -q:v 3",
  vp8: "-c:v libvpx -deadline realtime -b:v 500k -g 20",
  vp9: "-c:v libvpx-vp9 -deadline realtime -b:v 500k -g 20",
};

const containers = {
  mp4: { video: ["h264", "open h264", "hevc", "mpeg4", "vp9"], audio: ["aac", "ac3"] },
  mov: { video: ["h264", "mjpeg"], audio: ["aac", "pcm_s16le"] },
  mkv: { video: ["h264", "open h264", "hevc", "mpeg2", "vp8"], audio: ["aac", "ac3", "flac"] },
  webm: { video: ["vp8", "vp9"], audio: ["libopus", "libvorbis"] },
  ts: { video: ["h264", "open h264", "hevc", "mpeg2"], audio: ["aac", "ac3", "mp2"] },
  flv: { video: ["h264"], audio: ["aac"] },
};

/** What is around the middle of the picture, which tells the time. */
const scenes = {
  moving: "null",
  fades: `fade=in:d=1,fade=out:st=${seconds - 1}:d=1`,
  dark: "lutyuv=y=16+val/24:u=124+val/32:v=124+val/32,noise=alls=4:allf=t",
  grain: "noise=alls=40:allf=t",
  flashes: "negate=enable='eq(mod(n,7),3)'",
};

const sometimes = <T>(...values: T[]) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 2 }, fc.constantFrom(...values));

export const kinds = fc.constantFrom(...Object.keys(containers)).chain((container) =>
  fc.record({
    container: fc.constant(container),
    video: fc.constantFrom(...containers[container].video),
    audio: fc.constantFrom(...containers[container].audio),
    size: fc.constantFrom("96x64", "64x96", "130x74"),
    rate: fc.constantFrom("15", "24000/1001", "25", "30000/1001", "50"),
    sampleRate: fc.constantFrom(48_000, 44_100),
    isTurned: fc.boolean(),
    isAudioFirst: fc.boolean(),
    gap: sometimes("video", "audio", "short audio"),
    late: sometimes("video", "audio"),
    extra: sometimes("narration", "still"),
    scene: fc.constantFrom(undefined, ...Object.keys(scenes)),
    change: sometimes("shape", "channels"),
  }),
);

export type Kind = typeof kinds extends fc.Arbitrary<infer K> ? K : never;

async function drawVideo({ container, video, size, rate, gap, late, change, scene }: Kind) {
  const piece = (name: string, shape: string, from: number, to: number) => {
    const skipped = gap === "video" ? "*not(between(t,0.7,1.1))" : "";
    const hues = `geq=lum='if(gte(T,${eventAt}),190,70)':cb='92+24*mod(N,4)':cr=128`;
    const clock = `color=s=16x16:r=${rate}:d=${seconds},format=yuv420p,${hues}`;
    const around = `testsrc2=s=96x64:r=${rate}:d=${seconds},${scenes[scene]}`;
    const source = `-f lavfi -i ${scene ? `${clock},scale=48:32[clock];${around}[scene];[scene][clock]overlay=24:16,format=yuv420p` : clock}`;
    const filters = `select='gte(t,${from})*lt(t,${to})${skipped}',setpts=PTS-STARTPTS,scale=${shape},setsar=1`;
    return make(name, source, `-vf ${filters} -fps_mode passthrough -threads 1`, videoCodecs[video]);
  };
  const from = late === "video" ? 0.4 : 0;
  const extension = container === "ts" ? "ts" : "mkv";
  const isChanging = change === "shape" && ["ts", "mkv", "webm"].includes(container) && video !== "hevc";
  if (!isChanging) return piece(`picture.${container}`, size, from, seconds);
  await piece(`first.${extension}`, "80x80", from, 1.4);
  await piece(`second.${extension}`, size, 1.4, seconds);
  // ffmpeg 7 leaves the last frame without a length, and the second piece would begin on top of it.
  const [above, below = 1] = rate.split("/").map(Number);
  const frameAt = (time: number) => (Math.ceil((time * above) / below - 1e-6) * below) / above;
  const length = (frameAt(1.4) - frameAt(from)).toFixed(6);
  await write("pieces.txt", `file first.${extension}\nduration ${length}\nfile second.${extension}\n`);
  return make(`picture.${extension}`, "-f concat -i pieces.txt -c copy");
}

async function drawSound({ audio, sampleRate, late, change }: Kind) {
  const from = late === "audio" ? 0.3 : 0;
  const rate = audio === "libopus" ? 48_000 : sampleRate;
  const piece = (name: string, start: number, end: number, channels: number) => {
    const source = `-f lavfi -i aevalsrc='gte(t,${eventAt - start})*0.3*sin(2*PI*880*t)':s=${rate}:d=${end - start}`;
    return make(name, source, `-ac ${channels} -c:a ${audio}`);
  };
  if (change !== "channels" || audio !== "ac3") return piece("sound.mka", from, seconds, 2);
  const pieces = [await piece("first.ac3", from, 1.4, 2), await piece("second.ac3", 1.4, seconds, 6)];
  return write("sound.ac3", Buffer.concat(await Promise.all(pieces.map((path) => readFile(path)))));
}

/** Makes a source of a kind. A feature that its container or codec cannot have is left out. */
export async function draw(kind: Kind) {
  const { container, audio, gap, late, isAudioFirst, isTurned } = kind;
  const holdsMore = { narration: ["ts", "mkv", "mp4"], still: ["mp4", "mov", "mkv"] };
  const extra = kind.extra && holdsMore[kind.extra].includes(container) ? kind.extra : undefined;
  const inputs = [
    ["-itsoffset", late === "video" ? "0.4" : "0", "-i", await drawVideo(kind)],
    ["-itsoffset", late === "audio" ? "0.3" : "0", "-i", await drawSound(kind)],
    extra === "narration" ? `-f lavfi -i sine=r=48000:d=${seconds}` : "-f lavfi -i color=s=160x120:r=1:d=1",
  ];
  const maps = isAudioFirst ? "-map 1 -map 0" : "-map 0 -map 1";
  const tracks = {
    narration: `-map 2 ${maps} -c copy -c:a:0 ${audio} -metadata:s:a language=eng -disposition:a:0 visual_impaired -disposition:a:1 0`,
    still: `${maps} -map 2 -c copy -c:v:1 libx264 -disposition:v default`,
    none: `${maps} -c copy`,
  };
  const main = extra === "narration" ? 1 : 0;
  const hole = { audio: 1.1, "short audio": 0.77 }[gap];
  const drop = hole ? `-bsf:a:${main} noise=amount=0:drop='between(pts*tb\\,0.7\\,${hole})'` : [];
  const path = await make(`drawn.${container}`, ...inputs, tracks[extra ?? "none"], drop);
  const mayTurn = isTurned && !isAudioFirst && extra !== "narration" && ["mp4", "mov"].includes(container);
  return { path: mayTurn ? await withMatrix(path, `turned.${container}`, [0, 1, -1, 0]) : path, main };
}

/**
 * When each different frame is shown, and how long after the flash the beep begins. `asPlayed` lays the samples end
 * to end, as browsers do, and not at the times that they state.
 */
export async function watch(path: string, { track = 0, asPlayed = false } = {}) {
  const sound = `${asPlayed ? "asetpts=STARTPTS+N/SR/TB," : ""}silencedetect=d=0.05:n=-30dB`;
  // Not in the log, where other threads' lines can come between the pieces of one.
  const picture = "crop=8:8,signalstats,metadata=print:file=-";
  const { stdout, stderr } = await ffmpeg(
    "-v info -copyts -threads 1",
    ["-i", path],
    `-map 0:v:0 -map 0:a:${track} -vf ${picture} -af ${sound} -fps_mode passthrough -f null -`,
  );
  const log = Buffer.from(stderr).toString();
  const all = Array.from(
    Buffer.from(stdout)
      .toString()
      .matchAll(/pts_time:(\S+).*?YAVG=(\S+).*?UAVG=(\S+)/gs),
    (found) => found.slice(1).map(Number),
  );
  const frames = all.filter(([, , hue], n) => !(Math.abs(hue - all[n - 1]?.[2]) < 10));
  const flash = all.find(([, luma]) => luma > 130)?.[0];
  // Sound that is padded to the picture's length ends with a short silence.
  const silences = [...log.matchAll(/silence_end: (\S+) \| silence_duration: (\S+)/g)];
  const beep = Number(silences.findLast(([, , seconds]) => Number(seconds) > 0.3)?.[1]);
  return { times: frames.map(([time]) => time), flash, lag: beep - flash };
}
