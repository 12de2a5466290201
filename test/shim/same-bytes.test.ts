import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { useShimFleet } from "./support.ts";

const { rig, shim } = useShimFleet();
const samples = rig.path("samples");

beforeAll(async () => {
  rig.write("samples/it's, here.srt", "1\n00:00:00,000 --> 00:00:02,000\nHello\n");
  rig.write("samples/title.txt", "Frame %{n} {input}");
  rig.write("samples/graph.txt", "movie=logo.png[logo];\n[0:v][logo]overlay=W-w:0");
  rig.write("samples/parts/list.txt", "file '../my clip.mp4'\noutpoint 1\nfile '../a.mp4'\n");
  rig.tone("samples/tone.wav", 1);
  for (const folder of ["frames", "out"]) mkdirSync(join(samples, folder));
  const make = `ffmpeg -v error -f lavfi -i testsrc2=s=96x64:r=10:d=2 -f lavfi -i sine=d=2:r=16000 -g 5 a.mp4 \
    -frames:v 1 -s 16x16 logo.png -frames:v 4 frames/f%03d.png && cp a.mp4 'my clip.mp4'`;
  await execa("sh", ["-c", make], { cwd: samples });
});

/** Every name under a folder, hidden ones too, with its mode and a hash. */
function contentsOf(folder: string) {
  return readdirSync(folder, { recursive: true })
    .sort((a, b) => a.localeCompare(b))
    .map((name) => {
      const [path, stats] = [join(folder, name), statSync(join(folder, name))];
      return [
        name,
        stats.mode,
        stats.isFile() && createHash("sha1").update(readFileSync(path)).digest("hex"),
      ];
    });
}

/** Runs a script in two copies of the samples, with ffmpeg and with the shim. Returns where its commands ran. */
async function compare(name: string, script: string) {
  const [direct, shimmed] = ["direct", "shim"].map((side) => rig.path(side, name));
  for (const folder of [direct, shimmed]) cpSync(samples, folder, { recursive: true });
  const run = shim.run("sh", ["-ec", script], { cwd: shimmed });
  const [{ exitCode, stderr }] = await Promise.all([
    run,
    execa("sh", ["-ec", script], { cwd: direct, stdin: "ignore" }),
  ]);
  expect(exitCode, stderr).toBe(0);
  expect(contentsOf(shimmed)).toEqual(contentsOf(direct));
  expect(contentsOf(shimmed)).not.toEqual(contentsOf(samples));
  return run.ways().map(({ ran, reason }) => reason ?? ran);
}

// Matroska and Ogg hold random numbers unless they are told `+bitexact`.
test.for(
  Object.entries({
    "H.264 on two threads": "-i a.mp4 -c:v libx264 -threads 2 -crf 28 -movflags +faststart b.mp4",
    "a remux": "-i 'my clip.mp4' -c copy -metadata title='{output}' -fflags +bitexact 'out/100% {b}.mkv'",
    "a trim over an old file": "-y -ss 0.5 -i a.mp4 -t 1 -threads 1 'my clip.mp4'",
    WebM: "-i a.mp4 -vf scale=48:-2 -c:v libvpx-vp9 -threads 1 -c:a libopus -fflags +bitexact b.webm",
    "an MP3 with a cover": "-i tone.wav -i logo.png -map 0 -map 1 -c:v copy -b:a 32k b.mp3",
    "a mix": "-i a.mp4 -i tone.wav -filter_complex '[0:a][1:a]amix,loudnorm' -vn -ar 16000 b.flac",
    "raw samples": "-i tone.wav -f s16le b",
    "an overlay": "-i a.mp4 -i logo.png -filter_complex overlay=10:10 -threads 1 b.mp4",
    "a filter script that reads a logo": "-i a.mp4 -filter_complex_script graph.txt -threads 1 b.mp4",
    "a concat list": "-f concat -safe 0 -i parts/list.txt -c copy b.mp4",
    "the concat filter": "-i a.mp4 -i 'my clip.mp4' -filter_complex concat=n=2:v=1:a=1 -threads 1 b.mp4",
    "burnt subtitles": String.raw`-i a.mp4 -vf "subtitles=it\\\\\\'s\, here.srt:force_style='Fontsize=60,Bold=1'" -threads 1 b.mp4`,
    "drawn text": "-i a.mp4 -vf drawtext=textfile=title.txt:fontcolor=white -threads 1 b.mp4",
    "subtitles and an attachment": `-i a.mp4 -i "it's, here.srt" -attach logo.png -metadata:s:t mimetype=image/png -c copy -fflags +bitexact b.mkv`,
    "a palette GIF": "-i a.mp4 -vf 'fps=5,split[a][b];[a]palettegen[p];[b][p]paletteuse' b.gif",
    "an HLS ladder": `-i a.mp4 -map 0:v -map 0:a -map 0:v -map 0:a -s:v:1 48x32 -b:v 50k -g 10 -threads 1 -hls_time 1 \
      -hls_playlist_type vod -hls_segment_type fmp4 -var_stream_map 'v:0,a:0 v:1,a:1' -master_pl_name master.m3u8 \
      -hls_segment_filename out/v%v/%03d.m4s out/v%v/index.m3u8`,
    DASH: "-i a.mp4 -c copy -seg_duration 1 out/manifest.mpd",
    "segments and their list": "-i a.mp4 -c copy -f segment -segment_time 1 -segment_list list.csv out/%d.ts",
    screenshots: "-i a.mp4 -vf fps=2 -threads 1 out/shot-%02d.jpg",
    "numbered frames": "-framerate 4 -i frames/f%03d.png -threads 1 frames/b.mp4",
    "frames by a glob": "-pattern_type glob -i 'frames/*.png' -vf tile=2x2 -frames:v 1 sheet.png",
    "three outputs": `-i "$PWD/a.mp4" -threads 1 b.mp4 -vn out/b.wav -frames:v 1 frames/poster.png`,
    "no input file": "-f lavfi -i sine=d=0.2 b.wav",
  }),
)("%s has the same bytes on the fleet", async ([name, args]) => {
  expect(await compare(name, `ffmpeg ${args}`)).toEqual(["fleet"]);
});

test("two passes with a log file work, on this machine", async () => {
  const pass = "ffmpeg -i a.mp4 -c:v libx264 -b:v 50k -threads 1 -passlogfile log -pass";
  const ways = await compare("passes", `${pass} 1 -f null /dev/null; ${pass} 2 b.mp4`);
  expect(ways).toEqual(Array(2).fill("-passlogfile keeps a log between passes"));
});
