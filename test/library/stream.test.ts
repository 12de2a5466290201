import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findInstallation, Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { prepare, type WebPlan } from "@ffleet/transcode";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkStream } from "../../packages/transcode/src/verify/ladder.ts";
import { reach } from "../support/rig.ts";
import { timesOf } from "../support/times.ts";
import { aac, cue, ffmpeg, mpeg4, openCinema } from "./cinema.ts";

let cinema;
beforeAll(async () => {
  cinema = await openCinema();
});
afterAll(() => cinema.rig.close());

/** A film whose last segments are still to be made when a test that has begun to play it pauses the fleet. */
const longFilm = (name) => cinema.film(name, 120, `${mpeg4} -an`, { isBilingual: false });

/** Segments are on a clock that is ten seconds ahead. */
const ahead = 10;

const jobOf = async (search) => cinema.rig.fleet.job((await cinema.item(search)).job.id);
const urgentJobs = async () =>
  (await cinema.rig.fleet.jobs({ priority: "urgent" })).filter((job) => !job.finishedAt);

function expectSameTimes(found, wanted, shift = 0) {
  expect(found.length).toBe(wanted.length);
  expect(Math.max(...found.map((time, n) => Math.abs(time - shift - wanted[n])))).toBeLessThan(0.0015);
}

async function pictureHash(path) {
  return (await ffmpeg(`-i ${path} -map 0:v:0 -fps_mode passthrough -f md5 -`)).stdout;
}

test("a film is listed whole, sought anywhere, kept across restarts, and its MP4 is joined from those segments", async () => {
  const { rig } = cinema;
  const source = await cinema.film("Long.2001.mkv", 120, `${mpeg4} ${aac}`);
  await cinema.scan();
  const { id } = await cinema.item("long");
  const stream = await cinema.play(id);
  expect(stream).toMatchObject({ type: "hls", url: stream.streamUrl });
  const playlist = await stream.text("90p.m3u8");
  const lengths = playlist.match(/(?<=#EXTINF:)[\d.]+/g).map(Number);
  expect(lengths.reduce((sum, length) => sum + length)).toBeCloseTo(120, 0);
  expect(playlist).toContain("#EXT-X-ENDLIST");

  expect((await timesOf(await stream.save("90p", [45])))[0] - ahead).toBeCloseTo(90, 1);
  await expect.poll(urgentJobs).toEqual([]);
  await reach(await jobOf("long"), "suspended");
  expect(cinema.segmentFiles().filter((path) => /-3\d\.m4s$/.test(path))).toEqual([]);
  const inodes = () => cinema.segmentFiles().map((path) => `${path} ${statSync(path).ino}`);
  const before = inodes();

  cinema.worker.signal("SIGTERM");
  await Promise.all([cinema.restartServer(), cinema.worker.ended()]);
  await stream.bytes("90p-45.m4s");
  cinema.worker = await cinema.startWorker();
  expect((await timesOf(await stream.save("90p", [30])))[0] - ahead).toBeCloseTo(60, 1);

  await rig.fleet.resume();
  const mp4 = await cinema.library.converted(id);
  await cinema.hold();
  expect(inodes()).toEqual(expect.arrayContaining(before));
  expect(await pictureHash(mp4)).toBe(await pictureHash(await stream.save("90p")));
  const start = Math.min((await timesOf(source, "a:0"))[0], 0);
  expectSameTimes(await timesOf(mp4), await timesOf(source), -start);
  expect(await cinema.play(id)).toMatchObject({ type: "mp4", url: `/v1/library/${id}/file` });
});

test("viewers who have gone hold nothing, and one who moves on is not held up", async () => {
  for (const name of ["Long A", "Long B"]) await longFilm(`${name}.mkv`);
  await cinema.scan();
  const [a, b] = [await cinema.item("long a"), await cinema.item("long b")];
  const streams = [await cinema.play(a.id, { viewer: "den" }), await cinema.play(b.id, { viewer: "hall" })];
  const { fleet } = cinema.rig;
  await fleet.pause({ priority: "urgent", now: true });
  const tabs = new AbortController();
  const asked = streams.map((stream) => stream.send("90p-58.m4s", { signal: tabs.signal }).catch(() => {}));
  await expect.poll(urgentJobs).toHaveLength(2);
  tabs.abort();
  await Promise.all(asked);
  await expect.poll(urgentJobs).toEqual([]);
  await fleet.resume({ priority: "urgent" });
  for (const { job } of [a, b]) await fleet.job(job.id).cancel();
  for (const { path } of [a, b]) renameSync(path, `${path}.gone`);
});

test("a film whose ranges have gone to the fleet is called back for a viewer, and keeps what is made", async () => {
  const source = await cinema.film("Long Backlog.mkv", 70, mpeg4, { isBilingual: false });
  await cinema.scan();
  const job = await jobOf("backlog");
  await cinema.rig.fleet.resume({ priority: "low" });
  await reach(job, ({ progress }) => progress > 0.1);
  await cinema.hold();
  const inodes = () => cinema.segmentFiles().map((path) => statSync(path).ino);
  const before = inodes();
  const { id } = await cinema.item("backlog");
  await cinema.play(id, { start: 66 });
  await cinema.rig.fleet.resume();
  expect((await job.wait()).attempts).toBe(1);
  await cinema.hold();
  expect(inodes()).toEqual(expect.arrayContaining(before));
  expect(await timesOf(await cinema.library.converted(id))).toHaveLength((await timesOf(source)).length);
});

test("a picture that only needs a remux is copied, with no fleet", async () => {
  const source = await cinema.film("Copy.mkv", 12, "-c:v libx264 -preset superfast -g 70 -c:a ac3", {
    isBilingual: false,
  });
  await cinema.scan();
  const stream = await cinema.play((await cinema.item("copy")).id);
  expect([stream.type, await urgentJobs()]).toEqual(["hls", []]);
  expect(await pictureHash(await stream.save("90p"))).toBe(await pictureHash(source));
});

const openGops = "-c:v libx264 -preset superfast -x264-params open-gop=1:keyint=70:b-adapt=0:scenecut=0";

/** Three seconds of grain, far from the start, take many times the bits of the rest. */
const burst = "-vf noise=alls=90:allf=t:enable=between(t\\,9\\,12)";

test.for([
  ["Ladder-Encoded.mkv", mpeg4, true],
  ["Ladder-Matroska.mkv", `${burst} ${openGops} -c:a ac3 -c:s srt`, false],
  ["Ladder-Movie.mp4", `${burst} ${openGops} ${aac}`, false],
  ["Ladder-Broadcast.ts", `${burst} ${openGops} -c:a ac3`, false],
] as const)("the stream of %s passes the checks of a ladder", async ([name, coding, isEncoded]) => {
  const input = await cinema.film(name, 17, coding, { isBilingual: name.endsWith(".mkv") });
  await cinema.scan();
  const stream = await cinema.play((await cinema.item(name.replace(/\..*/, ""))).id);
  const folder = await stream.download();
  const recipe = resolveRecipe({ preset: "web", options: { seekable: true } });
  const plan = (await prepare(new Runner(await findInstallation({})), { input, recipe })) as WebPlan;
  expect(await checkStream(plan, folder)).toEqual(plan.subtitles.map(() => 1));

  const [first, latest] = [readFileSync(join(folder, "index.m3u8"), "utf8"), await stream.text("index.m3u8")];
  expect(first.includes("INDEPENDENT-SEGMENTS")).toBe(isEncoded);
  const checkWith = (master) => {
    writeFileSync(join(folder, "index.m3u8"), master);
    return checkStream(plan, folder);
  };
  // Once every segment has been made, the stated peak is near the true one, but for 240 kb/s allowed for sound.
  await checkWith(latest);
  const lower = latest.replace(/(?<=:BANDWIDTH=)\d+/, (rate) => ((Number(rate) - 240_000) * 0.9).toFixed(0));
  await expect(checkWith(lower)).rejects.toThrow("over its BANDWIDTH");
  if (isEncoded) return;
  await expect(checkWith(`${latest}#EXT-X-INDEPENDENT-SEGMENTS\n`)).rejects.toThrow("IDR");
  expect(await pictureHash(await stream.save("90p"))).toBe(await pictureHash(input));
});

test("the headers of a segment come before it has been made", async () => {
  await longFilm("Long Wait.mkv");
  await cinema.scan();
  const stream = await cinema.play((await cinema.item("long wait")).id);
  await cinema.rig.fleet.pause({ priority: "urgent", now: true });
  const answer = await stream.send("90p-58.m4s");
  expect([answer.status, answer.headers.get("content-type")]).toEqual([200, "video/mp4"]);
  expect(answer.headers.has("content-length")).toBe(false);
  await cinema.rig.fleet.resume({ priority: "urgent" });
  expect(Buffer.from(await answer.arrayBuffer())).toEqual(await stream.bytes("90p-58.m4s"));
});

test("a stream offers each language, the film's own subtitles and those beside it", async () => {
  const { rig } = cinema;
  rig.write("videos/Long.2001.srt", cue("Plain"));
  rig.write(
    "videos/Long.2001.fr.srt",
    Buffer.from(cue("Où est le café, déjà ? Très près de l'été"), "latin1"),
  );
  rig.write("videos/Long.20012.srt", cue("Another film's"));
  const stream = await cinema.play((await cinema.item("long 2001")).id);
  expect(stream.audio).toEqual([
    { label: "English", language: "en" },
    { label: "French", language: "fr" },
  ]);
  expect(stream.subtitles.map(({ label }) => label)).toEqual(["French", "Subtitles", "German"]);
  const master = await stream.text("index.m3u8");
  expect(master.match(/(?<=NAME=")[^"]+/g)).toEqual(["English", "French", "French", "Subtitles", "German"]);
  expect(await stream.text("subtitlefile0-0.vtt")).toContain("Où est le café");
  expect(await stream.text("subtitles3-1.vtt")).toMatch(/00:01:28\.0\d\d --> 00:01:39\.0\d\d\nEnde/);
  for (const name of ["90p-999.m4s", "audio9.m3u8", "subtitlefile7.vtt", "..%2Findex.m3u8", "90p-0.vtt"])
    expect([name, (await stream.send(name)).status]).toEqual([name, 404]);
});

test("a bad cue costs only itself, and a file that cannot be read says so", async () => {
  cinema.rig.write(
    "videos/Long.2001.de.srt",
    `${cue("Zum Café")}\n\n2\n00:00:02,400 --> 00:00:02,380\nZwei\n`,
  );
  cinema.rig.write("videos/Long.2001.es.srt", "{1}{25}<b>Otro formato");
  const stream = await cinema.play((await cinema.item("long 2001")).id);
  expect(await stream.text("subtitlefile0-0.vtt")).toMatch(/\nZum Café\n$/);
  expect(await stream.text("subtitlefile1-0.vtt")).toContain("cannot be read: it is not SRT, WebVTT or ASS");
});

test("a film that breaks partway plays up to there, and then tells why", async () => {
  const source = await cinema.film("Holed.mkv", 30, mpeg4, { isBilingual: false });
  const bytes = readFileSync(source);
  writeFileSync(source, bytes.fill(1, Math.round(bytes.length * 0.4)));
  await execa("touch", ["-d", "2020-01-01", source]);
  await cinema.scan();
  const { id } = await cinema.item("holed");
  const stream = await cinema.play(id);
  // A failure that comes after the headers breaks the connection, and a player asks again.
  await stream.bytes("90p-11.m4s").catch(() => {});
  const answer = await stream.send("90p-11.m4s");
  expect([answer.status, (await answer.json()).error.code]).toEqual([422, "INPUT_TRUNCATED"]);
  await cinema.rig.fleet.resume({ priority: "high" });
  await expect
    .poll(async () => (await cinema.item("holed")).problem)
    .toMatchObject({ code: "INPUT_TRUNCATED" });
  await (await cinema.play(id)).bytes("90p-2.m4s");
});

test("a film whose original is away plays from its MP4, before and after a scan", async () => {
  const { id, path } = await cinema.item("backlog");
  renameSync(path, join(cinema.rig.root, "away.mkv"));
  for (const _ of ["before", "after"]) {
    expect(await cinema.item("backlog")).toMatchObject({ id, status: "converted" });
    expect((await cinema.server.send((await cinema.play(id)).url)).status).toBe(200);
    await cinema.scan();
  }
});
