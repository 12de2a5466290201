import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { Fleet } from "@ffleet/sdk";
import { execa } from "execa";
import { expect, test } from "vitest";
import { dumpRedis } from "../release/redis-data.ts";
import { isComplete, isPart } from "../support/bucket.ts";
import { cephKeys } from "../support/ceph.ts";
import { startCutter } from "../support/cutter.ts";
import { processes } from "../support/processes.ts";
import { encoding, reach } from "../support/rig.ts";
import { startReceiver, startServer } from "../support/server.ts";
import { startSite } from "../support/tls.ts";
import { until } from "../support/until.ts";
import { useFleet } from "../support/use-rig.ts";
import { useBucket } from "./support.ts";

const sha256 = (data) => createHash("sha256").update(data).digest("hex");

/** A fleet whose workers have only the bucket, and each a scratch folder of its own. */
async function bucketFleet(context) {
  const [bucket, rig] = [await useBucket(context), await useFleet()];
  Object.assign(rig.env, bucket.env);
  const scratches: string[] = [];
  function worker(env = {}) {
    const FFLEET_SCRATCH = join(rig.folder, `scratch${scratches.length}`);
    scratches.push(FFLEET_SCRATCH);
    return rig.worker({ FFLEET_ROOTS: `media=${bucket.url()}`, FFLEET_SCRATCH, ...env });
  }
  const litter = async () => [
    ...(await bucket.litter()),
    ...scratches.filter(existsSync).flatMap((folder) => readdirSync(folder)),
  ];
  const upload = (key, path) => bucket.put(key, readFileSync(path));
  async function tone(name, seconds = 0.5, fields = {}) {
    const input = await upload(`${name}.wav`, rig.tone(`${name}.wav`, seconds));
    return { input, output: bucket.url(`out/${name}.wav`), preset: "paced", ...fields };
  }
  /** The number of video frames in an output, fetched as a viewer would. */
  async function frames(prefix, entry = "") {
    for (const key of await bucket.keys(prefix)) rig.write(`fetched/${key}`, await bucket.get(key));
    const counting = ["-select_streams", "v:0", "-count_frames", "-show_entries", "stream=nb_read_frames"];
    const path = rig.path("fetched", prefix + entry);
    return Number.parseInt((await execa("ffprobe", [...counting, "-of", "csv=p=0", path])).stdout, 10);
  }
  return { bucket, rig, worker, litter, upload, tone, frames };
}

/** Holds the first such request, and all like it, until `release`. */
function holdAt(bucket, matches) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const reached = new Promise((resolve) => {
    bucket.fault = (call) => (matches(call) ? (resolve(call), released) : undefined);
  });
  return { reached, release };
}

test("two workers that share no folder make several outputs from shared chunks", async (context) => {
  const { bucket, rig, worker, litter, upload, frames } = await bucketFleet(context);
  const input = await upload("raw/a.mp4", await rig.video("a.mp4", 4, "160x96"));
  await Promise.all([worker(), worker()]);
  const outputs = {
    poster: { preset: "thumbnail", output: bucket.url("out/a.jpg") },
    stream: { preset: "hls", output: bucket.url("out/hls"), options: { chunkSeconds: 2, heights: [96, 48] } },
    download: { preset: "web", output: bucket.url("out/a.mp4") },
    scrub: { preset: "storyboard", output: bucket.url("out/scrub") },
  };
  const { results } = await (await rig.fleet.add({ input, outputs })).wait();
  expect(Object.keys(results)).toEqual(Object.keys(outputs));
  expect([await frames("out/hls/", "index.m3u8"), await frames("out/a.mp4")]).toEqual([100, 100]);
  expect([await bucket.keys("out/scrub/"), await litter()]).toEqual([
    expect.arrayContaining(["out/scrub/index.vtt"]),
    [],
  ]);
});

test("two workers that share no folder finish a chunked video and an HLS ladder", async (context) => {
  const { bucket, rig, worker, litter, upload, frames } = await bucketFleet(context);
  const input = await upload("raw/film é+1.mp4", await rig.video("film.mp4", 8, "160x120"));
  const workers = await Promise.all([worker(), worker()]);
  // No chunk is stored until three are on their way, which is more than one worker may send at once.
  const chunks = [];
  bucket.fault = async (call) => {
    if (call.method !== "PUT" || !call.key.includes("/video-")) return;
    chunks.push(call.key);
    await until(() => chunks.length >= 3);
  };
  const web = { input, output: "media://public/film.mp4", preset: "web", options: { chunkSeconds: 2 } };
  const { result } = await (await rig.fleet.add(web)).wait();
  await Promise.all(workers.map((each) => each.logged("chunk encoded")));
  expect(chunks).toHaveLength(4);
  expect(sha256(await bucket.get("public/film.mp4"))).toBe(result.sha256);
  expect(await bucket.head("public/film.mp4")).toMatchObject({ ContentType: "video/mp4" });
  expect(await frames("public/film.mp4")).toBe(200);

  const hls = { input, output: "media://public/ladder", preset: "hls", options: { heights: [120, 72] } };
  const ladder = (await (await rig.fleet.add(hls)).wait()).result;
  expect(await frames("public/ladder/", "index.m3u8")).toBe(200);
  const keys = await bucket.keys("public/ladder/");
  let listing = "";
  let bytes = 0;
  for (const key of keys) {
    listing += `${sha256(await bucket.get(key))}  ${key.replace("public/ladder/", "")}\n`;
    const { ContentType, ContentLength } = await bucket.head(key);
    const types = { m3u8: "application/vnd.apple.mpegurl", m4s: "video/iso.segment", mp4: "video/mp4" };
    expect(ContentType).toBe(types[key.split(".").at(-1)]);
    bytes += ContentLength;
  }
  expect(ladder).toMatchObject({ sha256: sha256(listing), bytes });
  const written = bucket.calls.filter(
    (call) => keys.includes(call.key) && (call.method === "PUT" || isComplete(call)),
  );
  expect(written.map(({ key }) => key.split(".").at(-1)).join(" ")).toMatch(/^((m4s|mp4) )+(m3u8 ?)+$/);
  expect(written.at(-1).key).toBe("public/ladder/index.m3u8");

  for (const request of [web, hls])
    expect((await (await rig.fleet.add(request)).wait()).result.action).toBe("skip");
  expect(await litter()).toEqual([]);
});

test("without a cache on disk, a chunk reads its own stretch of the source, not all of it", async (context) => {
  const { bucket, rig, worker, upload } = await bucketFleet(context);
  const path = rig.path("large.mov");
  await execa`ffmpeg -v error -f lavfi -i testsrc2=s=640x480:r=25:d=8 -c:v rawvideo -pix_fmt uyvy422 ${path}`;
  const input = await upload("large.mov", path);
  await worker({ FFLEET_CACHE: "0" });
  const options = { chunkSeconds: 1, maxHeight: 144, speed: "ultrafast" };
  await (await rig.fleet.add({ input, output: "media://large.mp4", preset: "web", options })).wait();
  const read = bucket.calls
    .filter(({ key }) => key === "large.mov")
    .reduce((sum, { bytes }) => sum + bytes, 0);
  // Once to find the cuts and once to encode; eight chunks that each read it all would make nine.
  expect(read / (await bucket.head("large.mov")).ContentLength).toBeLessThan(5);
});

test("a progressive stream can be played from the bucket before it is published, and after", async (context) => {
  const { bucket, rig, worker, upload, frames } = await bucketFleet(context);
  // Upright, as a picture that may be from television is sampled for interlacing throughout.
  const path = rig.path("film.mp4");
  await execa`ffmpeg -v error -f lavfi -i testsrc2=s=144x192:r=5:d=140 -c:v mpeg4 -g 1 -q:v 2 ${path}`;
  const input = await upload("film.mp4", path);
  const size = (await bucket.head("film.mp4")).ContentLength;
  // The source stalls past its middle, so the stream cannot be finished. Its plan needs only the first minute.
  const stall = holdAt(
    bucket,
    (call) => call.key === "film.mp4" && call.from > size / 2 && call.from < size * 0.95,
  );
  await worker();
  const options = { heights: [144], progressive: true };
  const job = await rig.fleet.add({ input, output: "media://live", preset: "hls", options });
  const { preview } = await reach(job, ({ preview }) => preview !== undefined);
  const folder = preview.replace("media://", "").replace("index.m3u8", "");
  const playlist = (await bucket.get(`${folder}144p.m3u8`)).toString();
  expect(playlist).not.toContain("ENDLIST");
  for (const name of playlist.match(/^[^#\s].*/gm)) expect(await bucket.head(folder + name)).toBeDefined();
  expect(await bucket.head("live/index.m3u8")).toBeUndefined();

  stall.release();
  await job.wait();
  expect(await frames("live/", "index.m3u8")).toBe(700);
  expect(await frames(folder, "index.m3u8")).toBe(700);
});

test("a store that fails mid-upload leads to a retry and no partial object", async (context) => {
  const { bucket, rig, worker, litter, tone } = await bucketFleet(context);
  // As 48 kHz stereo it takes two parts.
  const request = await tone("long", 50, { preset: "audio", options: { format: "wav", channels: 2 } });
  const running = await worker();
  // The second attempt is held where it begins, at its look for what the first one left.
  let looks = 0;
  const isLook = ({ query }) => !query.has("versions") && query.get("prefix")?.includes("staging");
  const second = holdAt(bucket, (call) => isLook(call) && ++looks === 2);
  const hold = bucket.fault;
  bucket.fault = (call) => (looks === 1 && call.query.get("partNumber") === "2" ? 500 : hold(call));
  const job = await rig.fleet.add(request);
  const { error } = await running.logged("job failed and will be retried");
  expect(error).toMatchObject({ code: "STORAGE_FAILED" });
  expect(await bucket.keys("out/")).toEqual([]);
  expect(await litter()).toEqual([]);

  second.release();
  const { attempts, result } = await job.wait();
  expect(attempts).toBe(2);
  expect(sha256(await bucket.get("out/long.wav"))).toBe(result.sha256);
});

test("uploads leave the core to other jobs, are bounded, and are aborted by a cancel", async (context) => {
  const { bucket, rig, worker, litter, tone } = await bucketFleet(context);
  const running = await worker();
  const hold = holdAt(bucket, isPart);
  const jobs = [];
  for (const name of ["a", "b", "c", "d"]) jobs.push(await rig.fleet.add(await tone(name, 0.2)));
  await until(() => bucket.calls.filter(isPart).length === 3);
  await expect.poll(async () => (await rig.fleet.workers())[0].coresInUse).toBe(0);
  const states = await Promise.all(jobs.map(async (job) => (await job.status()).state));
  expect(states).toEqual(["running", "running", "running", "waiting"]);

  await jobs[0].cancel();
  await running.logged("job cancelled");
  hold.release();
  await Promise.all(jobs.slice(1).map((job) => job.wait()));
  expect(await bucket.head("out/a.wav")).toBeUndefined();
  expect(await litter()).toEqual([]);
});

test("a cancel while chunks are fetched for their join leaves nothing", async (context) => {
  const { bucket, rig, worker, litter, upload } = await bucketFleet(context);
  const input = await upload("film.mp4", await rig.video("film.mp4", 2, "64x48"));
  const hold = holdAt(bucket, ({ method, key }) => method === "GET" && key.includes("/video-"));
  await worker();
  const job = await rig.fleet.add({
    input,
    output: "media://out.mp4",
    preset: "web",
    options: { chunkSeconds: 1 },
  });
  await hold.reached;
  expect((await job.cancel()).state).toBe("cancelled");
  expect(await litter()).toEqual([]);
});

test("the upload and the scratch of a killed worker are swept, even if the job never runs again", async (context) => {
  const { bucket, rig, worker, litter, tone } = await bucketFleet(context);
  const env = { FFLEET_LEASE: "2s" };
  const first = await worker(env);
  const hold = holdAt(bucket, isPart);
  const job = await rig.fleet.add(await tone("a", 0.2));
  await hold.reached;
  await first.kill();
  hold.release("drop");
  // The upload, its two notes and the scratch folder.
  expect(await litter()).toHaveLength(4);
  const cancelling = job.cancel();

  await worker({ ...env, FFLEET_SCRATCH: join(rig.folder, "scratch0") });
  await cancelling;
  await expect.poll(litter).toEqual([]);
  expect(await bucket.keys("out/")).toEqual([]);
});

test("a store that is down spends no attempts, and one job's own trouble fails only that job", async (context) => {
  const { bucket, rig, worker, litter, tone } = await bucketFleet(context);
  const running = await worker();
  const request = await tone("a", 0.2, { attempts: 1 });
  bucket.fault = () => (bucket.calls.some(isPart) ? "drop" : undefined);
  const job = await rig.fleet.add(request);
  await running.logged("job must wait");
  await expect.poll(async () => (await rig.fleet.workers())[0].state).toBe("sick");

  const isDenied = ({ key, method }) =>
    key === "locked.wav" || (key.startsWith("closed/") && method === "PUT");
  bucket.fault = (call) => (isDenied(call) ? 403 : undefined);
  expect(await job.wait()).toMatchObject({ attempts: 1 });
  for (const [fields, code] of [
    [{ input: "media://gone.wav" }, "INPUT_NOT_FOUND"],
    [{ input: "media://locked.wav" }, "INPUT_UNREADABLE"],
    [
      { input: await bucket.put("list.mp4", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.wav\n") },
      "INPUT_UNREADABLE",
    ],
    [{ input: "media://../other/a.wav" }, "OUTSIDE_ROOTS"],
    [{ input: `s3://${bucket.name}-2/a.wav` }, "OUTSIDE_ROOTS"],
    [{ input: rig.path("a.wav") }, "OUTSIDE_ROOTS"],
    [{ output: "media://.ffleet/a.wav" }, "OUTSIDE_ROOTS"],
    [{ output: "media://closed/a.wav" }, "STORAGE_FAILED"],
  ]) {
    const failing = await rig.fleet.add({ ...request, output: "media://out/b.wav", ...fields });
    await expect(failing.wait()).rejects.toMatchObject({ code });
  }

  // To a HEAD request, a bucket that is gone looks like a missing object.
  bucket.fault = () => [404, "NoSuchBucket"];
  const again = await rig.fleet.add(request);
  await reach(again, ({ waitingReason }) => /NoSuchBucket/.test(waitingReason));
  bucket.fault = () => undefined;
  expect(await again.wait()).toMatchObject({ attempts: 1 });
  await expect.poll(litter).toEqual([]);
});

test("a broken download goes on where it broke, and an object that changes is noticed", async (context) => {
  const { bucket, rig, worker, tone } = await bucketFleet(context);
  await worker();
  const fields = { preset: "audio", options: { format: "wav", sampleRate: "source" }, attempts: 1 };
  const isRead = ({ method, key }, name) => method === "GET" && key === `${name}.wav`;

  let cuts = 6;
  bucket.fault = (call) => (isRead(call, "cut") && cuts-- > 0 ? "cut" : undefined);
  await (await rig.fleet.add(await tone("cut", 100, fields))).wait();
  const samples = (wav) => sha256(wav.subarray(-1_600_000));
  expect(samples(await bucket.get("out/cut.wav"))).toBe(samples(await bucket.get("cut.wav")));

  const other = readFileSync(rig.tone("other.wav", 100, 880));
  bucket.fault = async (call) => {
    if (isRead(call, "changed") && call.from > 0) await bucket.put(call.key, other);
  };
  const changed = await rig.fleet.add(await tone("changed", 100, fields));
  await expect(changed.wait()).rejects.toMatchObject({ code: "INPUT_CHANGED" });

  bucket.fault = (call) => (isRead(call, "short") && call.from > 0 ? 500 : undefined);
  const short = await rig.fleet.add(await tone("short", 100, fields));
  await expect(short.wait()).rejects.toMatchObject({ code: "STORAGE_FAILED" });
  expect(await bucket.keys("out/")).toEqual([expect.stringContaining("receipts"), "out/cut.wav"]);
});

test("ffmpeg's arguments let nobody else read the input, and no secret is stored or logged", async (context) => {
  context.skip(process.platform !== "linux", "it reads /proc");
  const { rig, worker, tone } = await bucketFleet(context);
  const running = await worker({ FFLEET_LOG_LEVEL: "debug" });
  const job = await rig.fleet.add(await tone("a", 60, { timeout: "2s", attempts: 1 }));
  await reach(job, encoding);
  const { pid, args } = processes().find(({ name, parent }) => name === "ffmpeg" && parent === running.pid);
  const [answer] = await once(get(args[args.indexOf("-i") + 1]), "response");
  expect(answer.resume().statusCode).toBe(407);
  const [, password] = /http_proxy=http:\/\/ffleet:(\w+)@/.exec(readFileSync(`/proc/${pid}/environ`, "utf8"));

  await expect(job.wait()).rejects.toMatchObject({ code: "TIMEOUT" });
  const shown = [args, await job.status(), await rig.fleet.workers(), (await running.kill()).stdout];
  for (const secret of [password, ...Object.values(cephKeys)])
    expect(JSON.stringify(shown)).not.toContain(secret);
});

test("add queues a whole prefix, and doctor checks the bucket", async (context) => {
  const { bucket, rig, worker, upload } = await bucketFleet(context);
  const tone = rig.tone("tone.wav");
  for (const name of ["ep 1+é.wav", "ep 1+é.flac", "extras/100%.wav", ".hidden.wav", "notes.txt"])
    await upload(`season-3/${name}`, tone);
  await upload("season-30/other.wav", tone);
  await execa`ffmpeg -v error -f lavfi -i color=s=64x64 -frames:v 1 ${rig.path("cover.jpg")}`;
  const cover = await upload("cover.jpg", rig.path("cover.jpg"));
  await Promise.all([worker(), worker()]);

  const add = ["add", bucket.url("season-3"), "--out", "media://season-3/public/", "-p", "podcast", "--json"];
  for (const action of ["transcode", "skip"]) {
    const { records, stderr } = await rig.cli([...add, "--set", `cover=${cover}`, "--wait"]);
    expect(
      records.map(({ result }) => result?.action),
      stderr,
    ).toEqual([action, action, action]);
  }
  expect((await bucket.keys("season-3/public/")).filter((key) => !key.includes(".ffleet"))).toEqual(
    ["ep 1+é.flac.m4a", "ep 1+é.wav.m4a", "extras/100%.m4a"].map((name) => `season-3/public/${name}`),
  );
  const outside = await rig.cli(["add", "s3://elsewhere/a.wav", "--out", bucket.url(), "-p", "audio"]);
  expect(outside.stderr).toContain("no live worker has a root");

  const { records } = await rig.cli(["doctor", "--json"], {
    FFLEET_ROOTS: bucket.url(),
    AWS_SECRET_ACCESS_KEY: "wrong",
  });
  expect(JSON.stringify(records)).toMatch(
    /on this machine cannot be used: .*SignatureDoesNotMatch.*is the same storage/,
  );
  expect(await bucket.keys(".ffleet-mark")).toEqual([]);
});

test("run converts to and from a bucket, and a dry run writes nothing", async (context) => {
  const { bucket, rig, upload } = await bucketFleet(context);
  const input = await upload("film.mp4", await rig.video("film.mp4"));
  const dry = await rig.cli(["run", input, "--out", bucket.url("out"), "-p", "web", "--dry-run", "--json"]);
  expect(dry.records).toMatchObject([{ action: "transcode", output: bucket.url("out/film.mp4") }]);
  expect(await bucket.keys()).toEqual(["film.mp4"]);

  expect(await rig.cli(["run", input, "--out", "down", "-p", "thumbnail"])).toMatchObject({ exitCode: 0 });
  expect(existsSync(rig.path("down", "film.jpg"))).toBe(true);
  for (const name of ["a", "b", "c", "d"]) rig.tone(`clips/${name}.wav`);
  const up = await rig.cli(["run", "clips", "--out", bucket.url("up/"), "-p", "audio"]);
  expect(up).toMatchObject({ exitCode: 0, stderr: expect.not.stringContaining("Warning") });
  expect(await bucket.head("up/d.m4a")).toMatchObject({ ContentType: "audio/mp4" });
});

test("a presigned URL is probed and converted, an expired one says so and is renewed, and no signature is left anywhere", async (context) => {
  const { bucket, rig, upload } = await bucketFleet(context);
  const site = await startSite(rig, context, bucket.forward);
  await upload("a.wav", rig.tone("a.wav", 2));
  const receiver = await startReceiver(rig);
  const [server, worker] = await Promise.all([
    startServer(rig, { ...receiver.env, FFLEET_LOG_LEVEL: "debug" }),
    rig.worker({ FFLEET_ROOTS: `${site}/${bucket.name},${rig.root}`, FFLEET_LOG_LEVEL: "debug" }),
  ]);
  const ago = (seconds) => ({ signingDate: new Date(Date.now() - seconds * 1000) });
  const urls = await Promise.all(
    [700, 710, 10, 20, 30].map((seconds) => bucket.presign(site, "a.wav", ago(seconds))),
  );
  const [expired, alsoExpired, ...fresh] = urls;
  const plain = expired.split("?")[0];
  const request = { output: rig.path("out.wav"), preset: "paced", key: "upload", once: true };

  expect(await rig.fleet.probe(fresh[0])).toMatchObject({ durationSeconds: 2 });
  await expect(rig.fleet.probe(plain)).rejects.toMatchObject({ code: "INPUT_UNREADABLE" });
  const job = await rig.fleet.add({ ...request, input: expired });
  await expect(job.wait()).rejects.toMatchObject({
    code: "INPUT_UNREADABLE",
    message: expect.stringContaining("its signature expired at"),
  });
  expect(await rig.redis.command("keys", "*signatures*")).toEqual([]);

  // The first of these brings the dead letter back, and the second renews it while it waits.
  await rig.fleet.pause();
  for (const input of [alsoExpired, fresh[0]])
    expect((await server.post("/v1/jobs", { ...request, input })).body).toMatchObject({
      id: job.id,
      input: plain,
      state: "waiting",
    });
  await rig.fleet.resume();
  await reach(job, encoding);
  const shown: unknown[] = [processes().map(({ args }) => args)];
  const routes = [
    "/v1/jobs",
    `/v1/jobs/${job.id}`,
    "/overview",
    `/queues/api/queues/normal/${job.id}`,
    `/queues/api/queues/normal/${job.id}/logs`,
  ];
  for (const path of routes) shown.push(await (await server.send(path)).text());
  await receiver.accepted(job.id, "job.succeeded");

  // The query is no part of a receipt.
  const again = await rig.fleet.add({ ...request, key: undefined, once: undefined, input: fresh[1] });
  expect((await again.wait()).result.action).toBe("skip");
  shown.push(await rig.cli(["run", fresh[2], "--preset", "audio", "--out", "run", "--json"]));
  expect(existsSync(rig.path("run/a.m4a"))).toBe(true);

  shown.push(await dumpRedis(rig), receiver.calls, await server.kill(), await worker.kill());
  const text = JSON.stringify(shown);
  expect(text).toContain(plain);
  expect(urls.filter((url) => text.includes(new URL(url).searchParams.get("X-Amz-Signature")))).toEqual([]);
});

test("an upload to a bucket resumes and replaces nothing, and a link plays the ladder that is made of it", async (context) => {
  const { bucket, rig, worker } = await bucketFleet(context);
  const [api] = await Promise.all([startServer(rig, { FFLEET_ROOTS: `media=${bucket.url()}` }), worker()]);
  const created = await rig.fleet.tokens.create({ tenant: "acme", folders: ["media://acme"] });
  const cutter = await startCutter(rig, api.url, [2 * 2 ** 20, 5 * 2 ** 20, 13 * 2 ** 20]);
  const fleet = new Fleet({ url: cutter.url, token: created.token });
  rig.defer(() => fleet.close());

  const content = randomBytes(17 * 2 ** 20);
  const path = rig.write("large.bin", content);
  let completions = 0;
  bucket.fault = (call) => (isComplete(call) && completions++ === 0 ? "lose" : undefined);
  await fleet.upload(path, "media://acme/a b+c.bin");
  expect([cutter.cuts, sha256(await bucket.get("acme/a b+c.bin"))]).toEqual([3, sha256(content)]);
  await expect(fleet.upload(path, "media://acme/a b+c.bin")).rejects.toMatchObject({ code: "OUTPUT_EXISTS" });
  const range = await fetch(await fleet.link("media://acme/a b+c.bin"), { headers: { range: "bytes=5-9" } });
  expect(Buffer.from(await range.arrayBuffer())).toEqual(content.subarray(5, 10));
  await fleet.upload(rig.write("empty", ""), "media://acme/a b+c.bin", { overwrite: true });
  expect(await bucket.get("acme/a b+c.bin")).toHaveLength(0);
  await fleet.deleteFile("media://acme/a b+c.bin");
  await expect(
    fleet.upload(path, "media://acme/short", { onProgress: () => truncateSync(path) }),
  ).rejects.toMatchObject({ code: "INPUT_CHANGED" });
  expect([await bucket.keys(), await bucket.litter()]).toEqual([[], []]);

  await rig.video("a.mkv");
  const { location: input } = await fleet.upload(rig.path("a.mkv"), "media://acme/a.mkv");
  await (await fleet.add({ input, output: "media://acme/hls", preset: "hls" })).wait();
  const ladder = await fleet.link("media://acme/hls");
  await execa`ffmpeg -v error -xerror -i ${ladder.replace(cutter.url, api.url)} -f null -`;
  expect((await fetch(ladder.replace("index.m3u8", "..%2fa.mkv"))).status).toBe(404);
});
