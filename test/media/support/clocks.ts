import { ffmpeg, make } from "./workshop.ts";

// Clips that tell the time. The halves of each frame spell its number, its hue names the clip, and every half second
// has a beep of its own pitch.

const beep = { every: 0.5, after: 0.2, seconds: 0.06 };
const pitchOf = (n: number) => 400 + 150 * n;

export const beepTimes = (seconds: number) =>
  Array.from({ length: Math.floor(seconds / beep.every) }, (_, n) => beep.after + n * beep.every);

export function clockPicture(rate: string, seconds: number, { hue = 128, size = "64x48" } = {}) {
  const spelling = `geq=lum='30+12*if(lt(X,W/2),floor(N/16),mod(N,16))':cb=${hue}:cr=128`;
  return `-f lavfi -i color=s=16x16:r=${rate}:d=${seconds},format=yuv420p,${spelling},scale=${size}:flags=neighbor,setsar=1`;
}

export function clockSound(seconds: number, { level = 0.3, sampleRate = 48_000 } = {}) {
  const isOn = `between(mod(t,${beep.every}),${beep.after},${beep.after + beep.seconds})`;
  const wave = `sin(2*PI*(400+150*floor(t/${beep.every}))*t)`;
  return `-f lavfi -i aevalsrc='${level}*${isOn}*${wave}':s=${sampleRate}:d=${seconds}`;
}

export const clockClip = (name: string, rate: string, seconds: number, ...more: string[]) =>
  make(name, clockPicture(rate, seconds), clockSound(seconds), ...more);

/** Each frame's time, and the number and hue that it shows. */
export async function readFrames(path: string) {
  const halves = "crop=iw:ih/4,scale=4:2:flags=area,format=yuv444p,showinfo";
  const { stdout, stderr } = await ffmpeg(
    "-v info -copyts -threads 1",
    ["-i", path],
    `-map 0:v:0 -vf ${halves} -fps_mode passthrough -f rawvideo -`,
  );
  const times = [
    ...Buffer.from(stderr)
      .toString()
      .matchAll(/ pts_time:(\S+)/g),
  ];
  const digit = (value: number) => Math.round((value - 30) / 12);
  return times.map(([, time], n) => {
    const pixels = stdout.subarray(24 * n, 24 * n + 24);
    return { time: Number(time), number: 16 * digit(pixels[0]) + digit(pixels[3]), hue: pixels[9] };
  });
}

export async function readSamples(path: string, filters = "anull", track = 0) {
  const { stdout } = await ffmpeg(
    "-copyts",
    ["-i", path],
    `-map 0:a:${track} -af ${filters} -ac 1 -f f32le -`,
  );
  return new Float32Array(new Uint8Array(stdout).buffer);
}

/** When each whole beep begins, and when that was in its clip. */
export async function readBeeps(path: string, track = 0) {
  const samples = await readSamples(path, "aresample=48000:async=1:min_hard_comp=1:first_pts=0", track);
  const beeps = [];
  for (let n = 0, quiet = Infinity; n < samples.length; n++) {
    const isLoud = Math.abs(samples[n]) > 0.08;
    if (isLoud && quiet > 480) {
      const body = samples.subarray(n + 240, n + 2640);
      const crossings = body.filter((value, k) => value > 0 && body[k - 1] <= 0).length;
      const isWhole = body.subarray(-200).some((value) => Math.abs(value) > 0.08);
      const number = Math.round((crossings / 0.05 - pitchOf(0)) / 150);
      if (isWhole) beeps.push({ time: n / 48_000, was: beep.after + number * beep.every });
    }
    quiet = isLoud ? 0 : quiet + 1;
  }
  return beeps;
}
