import { fixed, inTurns, megabytesIn, timed } from "../measure.ts";
import { makeVideo, psnr } from "../media.ts";

/** A four-minute video in chunks on two one-core workers, against one such worker encoding it whole. */
export default async function chunks(rig) {
  await rig.redis.start();
  const input = await makeVideo(rig.path("in/a.mkv"), 240, "480x270");
  const workers = await Promise.all([rig.worker(), rig.worker()]);
  const encode = async (out, chunkSeconds) => {
    await (
      await rig.fleet.add({ input, output: `${out}/a.mp4`, preset: "web", options: { chunkSeconds } })
    ).wait();
  };
  const time = await inTurns({
    whole: timed(rig.path("whole"), (out) => encode(out, 0)),
    chunked: timed(rig.path("chunked"), (out) => encode(out, "auto")),
  });
  const made = workers
    .flatMap(({ records }) => records)
    .filter(({ msg, kind }) => msg === "chunk encoded" && kind === "video");
  const [whole, chunked] = await Promise.all(
    ["whole", "chunked"].map((name) => psnr(rig.path(name, "a.mp4"), input)),
  );
  return [
    {
      what: "times as fast",
      value: time.whole / time.chunked,
      atLeast: 1.8,
      detail: `${new Set(made.map(({ part }) => part)).size} chunks ${fixed(time.chunked)} s; whole ${fixed(time.whole)} s`,
    },
    {
      what: "size, % off",
      value: Math.abs(megabytesIn(rig.path("chunked")) / megabytesIn(rig.path("whole")) - 1) * 100,
      atMost: 2,
    },
    {
      what: "PSNR, dB off",
      value: Math.abs(whole - chunked),
      atMost: 0.5,
      detail: `chunked ${fixed(chunked, 2)} dB; whole ${fixed(whole, 2)} dB`,
    },
  ];
}
