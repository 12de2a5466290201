import { fixed } from "../measure.ts";
import { ffmpeg } from "../media.ts";

/** The CPU time of half an hour's episode as a video with its cover, against that of the same sound alone. */
export default async function still(rig) {
  const [episode, cover] = [rig.path("episode.wav"), rig.path("cover.jpg")];
  await ffmpeg(["-f", "lavfi", "-i", "anoisesrc=c=pink:a=0.2:d=1800:seed=1"], episode);
  await ffmpeg(["-f", "lavfi", "-i", "mandelbrot=s=3000x3000:maxiter=64", "-frames:v", "1"], cover);
  const cpuOf = async (preset: string, ...flags: string[]) => {
    const { records } = await rig.cli([
      "run",
      episode,
      "--preset",
      preset,
      "--out",
      preset,
      "--json",
      ...flags,
    ]);
    return records[0].usage.cpuSeconds;
  };
  const sound = await cpuOf("audio", "--set", "bitrate=96k");
  const findings = [];
  for (const preset of ["web", "hls"]) {
    const video = await cpuOf(preset, "--set", `still=${cover}`);
    const detail = `${fixed(video)} against ${fixed(sound)} CPU-s`;
    findings.push({
      what: `${preset} with a still, over its sound alone`,
      value: video / sound,
      atMost: 1.25,
      detail,
    });
  }
  return findings;
}
