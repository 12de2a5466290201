import { existsSync, mkdirSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { until } from "../../support/until.ts";
import { aac, quietFfmpeg } from "../contenders.ts";
import { fixed, median, seconds } from "../measure.ts";
import { budget, openViewer } from "../viewer.ts";

const rounds = 3;
const length = 120;

/** From a seek in Chromium until an unconverted 1080p film moves, on a busy host, against bare ffmpeg on an idle one. */
export default async function librarySeek(rig) {
  const viewer = await openViewer(rig, { seconds: length, size: "1920x1080", copies: rounds + budget });
  const target = length * 0.75;
  await viewer.page.goto("about:blank");

  /** Until its first segment is whole, with the lookahead that any player's stream would have. */
  async function bareSegment() {
    const folder = rig.path("bare");
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    const [, ...quiet] = quietFfmpeg.split(" ");
    const encoding = `-threads ${budget} -c:v libx264 -preset veryfast -crf 23 -g 60 -sc_threshold 0 ${aac}`;
    const hls = "-f hls -hls_time 2 -hls_segment_type fmp4 index.m3u8";
    const args = [...quiet, "-ss", String(target), "-i", viewer.film, ...`${encoding} ${hls}`.split(" ")];
    const child = execa("ffmpeg", args, { cwd: folder, reject: false });
    const time = await seconds(async () => {
      while (!existsSync(`${folder}/index.m3u8`)) await sleep(5);
    });
    child.kill("SIGKILL");
    await child;
    return time;
  }
  const bare = [];
  for (let round = 0; round < rounds; round++) bare.push(await bareSegment());

  await rig.worker({ FFLEET_CORES: String(budget) });
  const seeks = [];
  for (const { id, job } of viewer.items.slice(-rounds)) {
    await viewer.watch(id);
    // As when a paused player has loaded enough: the film is urgent no more, and the backlog has every core again.
    await viewer.video.evaluate((element) => {
      element.pause();
      element.getRootNode().host.api.stopLoad();
    });
    await until(async () => (await rig.fleet.job(job.id).status()).priority !== "urgent");
    await sleep(1000);
    seeks.push(await viewer.seek(target));
    await viewer.page.goto("about:blank");
    await rig.fleet.job(job.id).cancel();
  }
  return [
    {
      what: "seconds that a seek adds to bare ffmpeg",
      value: median(seeks) - median(bare),
      atMost: 1,
      detail: `${seeks.map((time) => fixed(time, 2)).join(", ")} s; bare ffmpeg ${fixed(median(bare), 2)} s`,
    },
  ];
}
