import { copyFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { execa } from "execa";
import { fixed, megabytesIn } from "./measure.ts";

export async function ffmpeg(args: string[], output = "-") {
  if (output !== "-") mkdirSync(dirname(output), { recursive: true });
  return (await execa("ffmpeg", ["-nostdin", "-hide_banner", "-nostats", "-y", ...args, output])).stderr;
}

/** Moving, grainy MPEG-4 with a keyframe every two seconds and AC-3 sound, so that nothing can be copied. */
export async function makeVideo(path: string, seconds: number, size: string) {
  const picture = ["-f", "lavfi", "-i", `testsrc2=s=${size}:r=30:d=${seconds},noise=alls=12:allf=t`];
  const sound = ["-f", "lavfi", "-i", `anoisesrc=c=pink:a=0.1:r=48000:d=${seconds}:seed=1`];
  await ffmpeg(
    [...picture, ...sound, "-c:v", "mpeg4", "-q:v", "4", "-g", "60", "-c:a", "ac3", "-ac", "2"],
    path,
  );
  return path;
}

/** Lighter, so that the cost of each job shows beside its encode. */
export async function makeLightVideo(path: string, seconds: number, size: string) {
  const picture = `-f lavfi -i testsrc2=s=${size}:r=30:d=${seconds},noise=alls=6:allf=t`;
  await ffmpeg(`${picture} -f lavfi -i sine=d=${seconds} -c:v mpeg4 -q:v 6 -c:a aac`.split(" "), path);
  return path;
}

const text =
  "Welcome back to the show. Today we talk about why a queue that is always full is not the same as a queue " +
  "that is fast, and what a kitchen can teach us about sharing six hobs between nine cooks. ";

/** Noise at -66 dBFS, as in a quiet room. */
export const roomNoise = "aeval='val(0)+(random(0)-0.5)/600'";

/** Each channel has its own level and its own room noise. */
export const twoMicrophones = "aeval='val(0)+(random(0)-0.5)/600|0.7*val(0)+(random(0)-0.5)/600':c=stereo";

/** One of espeak-ng's voices at 48 kHz, saying the same words whenever it is asked. */
export async function voiceOf(name: string) {
  const more =
    "Nobody expected that, of course; but then, who would? We tried six things before lunch. Is that fair? I think so.";
  const { stdout: input } = await execa("espeak-ng", ["--stdout", "-v", name, text + more], {
    encoding: "buffer",
    stripFinalNewline: false,
  });
  const { stdout } = await execa("ffmpeg", "-v error -i - -ar 48000 -f f32le -".split(" "), {
    input,
    encoding: "buffer",
    stripFinalNewline: false,
  });
  return new Float32Array(new Uint8Array(stdout).buffer);
}

/** Synthetic speech at 48 kHz in stereo, whose level drifts by 14 dB as a speaker's does. */
export async function makeSpeech(path: string, seconds: number, filter = "anull") {
  mkdirSync(dirname(path), { recursive: true });
  const { stdout } = await execa("espeak-ng", ["--stdout", text.repeat(Math.ceil(seconds / 5))], {
    encoding: "buffer",
  });
  const filters = `aresample=48000,volume='pow(10,(7*sin(t/5)-14)/20)':eval=frame,${filter}`;
  await execa(
    "ffmpeg",
    ["-v", "error", "-i", "-", "-af", filters, "-t", `${seconds}`, "-ar", "48000", "-ac", "2", path],
    { input: stdout },
  );
  return path;
}

/** `first` and its copies, `count` in all. */
export function multiply(first: string, count: number) {
  const copies = Array.from({ length: count - 1 }, (_, n) => first.replace(/\.\w+$/, `-${n}$&`));
  for (const copy of copies) copyFileSync(first, copy);
  return [first, ...copies];
}

export async function psnr(output: string, source: string) {
  const byNumber = "[0:v]settb=1,setpts=N[a];[1:v]settb=1,setpts=N[b];[a][b]psnr";
  return Number(
    /average:([\d.]+)/.exec(
      await ffmpeg(["-i", output, "-i", source, "-lavfi", byNumber, "-an", "-f", "null"]),
    )[1],
  );
}

/** The size of a folder of outputs, and the quality of the one named. */
export async function describeVideo(folder: string, name: string, source: string) {
  return `${fixed(megabytesIn(folder))} MB, ${fixed(await psnr(`${folder}/${name}`, source), 2)} dB`;
}

export async function describeAudio(folder: string, name: string) {
  const log = await ffmpeg([
    "-i",
    `${folder}/${name}`,
    "-af",
    "ebur128=peak=true:framelog=verbose",
    "-f",
    "null",
  ]);
  const last = (pattern: RegExp) => [...log.matchAll(pattern)].at(-1)[1];
  return `${fixed(megabytesIn(folder))} MB, ${last(/I: +(\S+) LUFS/g)} LUFS, ${last(/Peak: +(\S+) dBFS/g)} dBTP`;
}
