import { reach } from "../../support/rig.ts";
import { fixed, inTurns, megabytesIn, timed } from "../measure.ts";
import { makeVideo, psnr } from "../media.ts";

const heights = [270, 180, 108];

const chunksBy = (worker) => worker.records.filter(({ msg }) => msg === "chunk encoded");

/** A four-minute ladder on two one-core workers, against one such worker encoding it whole; then one is killed. */
export default async function ladder(rig) {
  await rig.redis.start();
  const input = await makeVideo(rig.path("in/a.mkv"), 240, "480x270");
  const workers = await Promise.all([1, 2].map(() => rig.worker({ FFLEET_LEASE: "3s" })));
  const add = (output, chunkSeconds) =>
    rig.fleet.add({ input, output, preset: "hls", options: { heights, chunkSeconds } });
  const time = await inTurns({
    whole: timed(rig.path("whole"), async (out) => (await add(out, 0)).wait()),
    chunked: timed(rig.path("chunked"), async (out) => (await add(out, "auto")).wait()),
  });
  const [whole, chunked] = await Promise.all(
    ["whole", "chunked"].map((name) => psnr(rig.path(name, "270p.m3u8"), input)),
  );

  const job = await add(rig.path("crashed"), "auto");
  await reach(job, ({ progress }) => progress >= 0.6);
  await workers[0].kill();
  await job.wait();
  const made = workers.flatMap(chunksBy).filter((record) => record.job === job.id);
  const twice = made.filter(
    ({ part, attempt }, n) => attempt > 1 || made.findIndex((other) => other.part === part) < n,
  );

  return [
    {
      what: "times as fast",
      value: time.whole / time.chunked,
      atLeast: 1.8,
      detail: `in chunks ${fixed(time.chunked)} s; whole ${fixed(time.whole)} s`,
    },
    {
      what: "size, % off",
      value: Math.abs(megabytesIn(rig.path("chunked")) / megabytesIn(rig.path("whole")) - 1) * 100,
      atMost: 2,
    },
    {
      what: "PSNR of the top rung, dB off",
      value: Math.abs(whole - chunked),
      atMost: 0.5,
      detail: `in chunks ${fixed(chunked, 2)} dB; whole ${fixed(whole, 2)} dB`,
    },
    {
      what: "chunks begun twice after kill -9, with one in flight",
      value: twice.length,
      atMost: 1,
      detail: `of ${made.length} tasks`,
    },
  ];
}
