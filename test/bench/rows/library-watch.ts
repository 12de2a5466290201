import { readFileSync } from "node:fs";
import { execa } from "execa";
import { startServer } from "../../support/server.ts";
import { timesOf } from "../../support/times.ts";
import { aac, quietFfmpeg } from "../contenders.ts";
import { fixed } from "../measure.ts";
import { budget, openViewer } from "../viewer.ts";

const length = 120;

/** The CPU seconds of a process's children that have ended and, unless told otherwise, its own. */
function cpuOf(pid, { own = true } = {}) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").replace(/.*\) /s, "").split(" ");
  return fields.slice(own ? 11 : 13, 15).reduce((sum, ticks) => sum + Number(ticks) / 100, 0);
}

/** The CPU time of watching a 720p film with three seeks and a restart of the server, up to its MP4, against one encode. */
export default async function libraryWatch(rig) {
  const viewer = await openViewer(rig, { seconds: length, size: "1280x720", copies: 1 });
  const { film, page } = viewer;
  const [{ id }] = viewer.items;
  await page.goto("about:blank");
  const [, ...quiet] = quietFfmpeg.split(" ");
  const encoding = `-threads ${budget} -c:v libx264 -preset veryfast -crf 23 ${aac} -movflags +faststart`;
  const before = cpuOf(process.pid, { own: false });
  await execa("ffmpeg", [...quiet, "-i", film, ...encoding.split(" "), rig.path("plain.mp4")]);
  const plain = cpuOf(process.pid, { own: false }) - before;

  await rig.fleet.pause({ priority: "background" });
  const worker = await rig.worker({ FFLEET_CORES: String(budget) });
  let { server } = viewer;
  // The start of a process is no cost of watching.
  let spent = -cpuOf(worker.pid) - cpuOf(server.pid);
  const reached = (time) =>
    page.waitForFunction((time) => document.querySelector("hls-video").currentTime > time, time);
  await viewer.watch(id);
  await reached(5);
  for (const share of [0.75, 0.25, 0.5]) {
    await viewer.seek(length * share);
    await reached(length * share + 5);
  }
  spent += cpuOf(server.pid);
  await server.kill();
  server = await startServer(rig, { FFLEET_LIBRARY: viewer.out, FFLEET_PORT: new URL(server.url).port });
  spent -= cpuOf(server.pid);
  await reached(length * 0.5 + 15);
  await page.goto("about:blank");
  const mp4 = await viewer.library.converted(id);
  spent += cpuOf(server.pid) + cpuOf(worker.pid);

  const [wanted, found] = [await timesOf(film), await timesOf(mp4)];
  // Each file's sound begins with its codec's delay: 256 samples of AC-3, which the MP4 keeps, and a frame of AAC.
  const [[wantedSound], [foundSound]] = [await timesOf(film, "a:0"), await timesOf(mp4, "a:0")];
  const shift = foundSound + 1024 / 48_000 - wantedSound;
  const drift = Math.max(...found.map((time, n) => Math.abs(time - shift - wanted[n])));
  return [
    {
      what: "CPU time of watching and the MP4, to one encode's",
      value: spent / plain,
      atMost: 1.15,
      detail: `${fixed(spent)} s; bare ffmpeg ${fixed(plain)} s`,
    },
    {
      what: "frames more or fewer than the film's",
      value: Math.abs(found.length - wanted.length),
      atMost: 0,
    },
    { what: "ms by which a frame has moved against the sound", value: drift * 1000, atMost: 20 },
  ];
}
