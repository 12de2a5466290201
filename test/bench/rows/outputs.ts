import { copyFileSync, mkdirSync } from "node:fs";
import { cores } from "../../support/machine.ts";
import { aac, ffleetRun, threaded, xargs } from "../contenders.ts";
import { fixed, inTurns, timed } from "../measure.ts";
import { ffmpeg, multiply } from "../media.ts";

const presets = ["hls", "web", "thumbnail", "storyboard", "waveform"];

/** ffleet's own tone mapping. */
const toSdr =
  "zscale=t=linear:npl=203:p=bt709,format=gbrpf32le,tonemap=mobius:param=0.5:peak=4.93:desat=0,zscale=t=bt709:m=bt709:r=tv,format=yuv420p";

const hlg = "-pix_fmt yuv420p10le -color_trc arib-std-b67 -color_primaries bt2020 -colorspace bt2020nc";

/** Like a phone's: 1080p HEVC with a keyframe a second, and AAC. */
async function makeClip(path: string, seconds: number, colour: string) {
  const picture = `-f lavfi -i testsrc2=s=1920x1080:r=30:d=${seconds},noise=alls=5:allf=t`;
  const sound = `-f lavfi -i anoisesrc=c=pink:a=0.1:r=44100:d=${seconds}:seed=1`;
  await ffmpeg(
    `${picture} ${sound} -c:v libx265 -preset ultrafast -b:v 8M -g 30 ${colour} -ac 2`.split(" "),
    path,
  );
  return path;
}

/** A command for each output, with the presets' settings. Stills are picked before they are tone-mapped. */
function script(colour: string) {
  const x264 = "-c:v libx264 -preset veryfast -crf 23";
  const sides = [720, 480, 360];
  const rungs = sides.map(
    (side) =>
      `[s${side}]scale=w=${side}:h=${side}:force_original_aspect_ratio=increase:force_divisible_by=2[r${side}]`,
  );
  const graph = [`[0:v:0]${colour},split=4[r1080][s720][s480][s360]`, ...rungs].join(";");
  const maps = [1080, ...sides].map((side) => `-map '[r${side}]'`).join(" ");
  const segments = `-f hls -hls_time 4 -hls_playlist_type vod -hls_segment_type fmp4 -var_stream_map 'v:0 v:1 v:2 v:3 a:0'`;
  const ladder = `-filter_complex_threads 1 -filter_complex '${graph}' ${maps} -map 0:a:0 ${x264} -g 60 -sc_threshold 0 ${aac}`;
  return [
    'mkdir "$out"',
    `${threaded(1)} ${ladder} ${segments} -master_pl_name index.m3u8 "$out/%v.m3u8"`,
    `${threaded(1)} -vf ${colour} ${x264} -c:a copy -movflags +faststart "$out.mp4"`,
    `${threaded(1).replace("-i", "-ss 0.25 -i")} -vf ${colour} -frames:v 1 -q:v 3 "$out.jpg"`,
    `${threaded(1)} -vf fps=1,scale=160:-2,${colour},tile=10x10 "$out-%d.jpg"`,
    `${threaded(1)} -vn -f s8 "$out.pcm"`,
  ].join(" && ");
}

/** Five outputs of a clip, one clip a core. BENCH_HDR_CLIP names a real HDR clip to use for the generated one. */
export default async function outputs(rig) {
  const hdr = rig.path("hdr/a.mp4");
  mkdirSync(rig.path("hdr"));
  if (process.env.BENCH_HDR_CLIP) copyFileSync(process.env.BENCH_HDR_CLIP, hdr);
  else await makeClip(hdr, 3, hlg);
  const sdr = await makeClip(rig.path("sdr/a.mp4"), 3, "-pix_fmt yuv420p");

  const findings = [];
  for (const [name, clip, colour, atLeast] of [
    ["hdr", hdr, toSdr, 1.7],
    ["sdr", sdr, "null"],
  ]) {
    const inputs = multiply(clip, cores);
    const time = await inTurns({
      xargs: timed(rig.path("xargs"), (out) => xargs(inputs, out, script(colour))),
      ours: timed(rig.path("ours"), (out) => ffleetRun(rig, name, out, ...presets)),
    });
    findings.push({
      what: `${name.toUpperCase()}, times as fast as a command for each`,
      value: time.xargs / time.ours,
      atLeast,
      detail: `ours ${fixed(time.ours)} s; xargs ${fixed(time.xargs)} s`,
    });
  }
  return findings;
}
