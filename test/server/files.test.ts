import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { Readable } from "node:stream";
import { Fleet } from "@ffleet/sdk";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { closeChromium, useChromium } from "../support/chromium.ts";
import { startCutter } from "../support/cutter.ts";
import { Rig } from "../support/rig.ts";
import { startServer, token } from "../support/server.ts";
import { until } from "../support/until.ts";

// Two servers of one fleet serve the whole file. The second lets uploads expire quickly.
const rig = new Rig();
const env = { FFLEET_ROOTS: `media=${rig.root},away=${join(rig.folder, "away")}`, FFLEET_MAX_UPLOAD: "8MB" };
let api;
let hasty;
let acme;
let other;

function connect(text: string, url = api.url) {
  const fleet = new Fleet({ url, token: text });
  rig.defer(() => fleet.close());
  return fleet;
}

async function customer(tenant: string) {
  const created = await rig.fleet.tokens.create({ tenant, folders: [`media://${tenant}`] });
  return { ...created, fleet: connect(created.token) };
}

beforeAll(async () => {
  await rig.redis.start();
  [api, hasty] = await Promise.all([
    startServer(rig, env),
    startServer(rig, { ...env, FFLEET_UPLOAD_EXPIRY: "2s" }),
  ]);
  [acme, other] = [await customer("acme"), await customer("other")];
  rig.write("other/secret.txt", "secret");
});
afterAll(() => closeChromium().then(() => rig.close()));

function localFile(content: string | Buffer) {
  const path = join(rig.folder, randomBytes(4).toString("hex"));
  writeFileSync(path, content);
  return path;
}

const codeOf = (call: Promise<unknown>) => call.then(() => "done").catch(({ code }) => code);

/** A request of the tus protocol, as any client would send it. */
const tus = (method: string, path: string, { server = api, as = acme, body, ...headers } = {}) =>
  server.send(path, {
    method,
    body,
    headers: { authorization: `Bearer ${as.token}`, "tus-resumable": "1.0.0", ...headers },
  });

async function begin(location: string, bytes: number, server = api) {
  const headers = { "upload-length": bytes, "upload-metadata": `filename eA==,location ${btoa(location)}` };
  return (await tus("POST", "/v1/uploads", { server, ...headers })).headers.get("location");
}

const patch = (path: string, offset: number, body: string, more = {}) =>
  tus("PATCH", path, {
    body,
    "upload-offset": offset,
    "content-type": "application/offset+octet-stream",
    ...more,
  });

/** The status for a URL exactly as it is spelt, which `fetch` would tidy. */
const statusOf = (url: string) =>
  new Promise((resolve) =>
    get(api.url, { path: url.slice(api.url.length) }, (got) => resolve(got.resume().statusCode)),
  );

test("an upload that is cut carries on, also in a later call, and appears only when it is whole", async () => {
  const content = randomBytes(6 * 2 ** 20);
  const [path, location] = [localFile(content), "media://acme/a b/Å 100%.mov"];
  const cutter = await startCutter(rig, api.url, [2 ** 20, 2 * 2 ** 20]);
  const stop = new AbortController();
  const onProgress = (fraction) => cutter.cuts === 2 && fraction > 0.5 && stop.abort();
  const stopped = connect(acme.token, cutter.url).upload(path, location, { signal: stop.signal, onProgress });
  await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
  expect(readdirSync(rig.path("acme/a b"))).toEqual([".ffleet"]);

  const fractions = [];
  const uploaded = await acme.fleet.upload(path, location, { onProgress: (each) => fractions.push(each) });
  expect([uploaded, fractions[0] > 0.15, fractions.at(-1)]).toEqual([
    { location, bytes: content.length },
    true,
    1,
  ]);
  expect(readFileSync(rig.path("acme/a b/Å 100%.mov")).equals(content)).toBe(true);
  expect(rig.staging()).toEqual([]);
});

test("an upload and a wait outlast a server that is killed and started again", async () => {
  const first = await startServer(rig, env);
  const [fleet, content] = [connect(acme.token, first.url), randomBytes(2 ** 22)];
  const job = await fleet.add({ input: "media://acme/a.wav", output: "media://acme/a.m4a", preset: "audio" });
  const updates = job.updates()[Symbol.asyncIterator]();
  await updates.next();
  let restarted: Promise<void> | undefined;
  async function restart() {
    first.signal("SIGKILL");
    await first.ended();
    await rig.fleet.job(job.id).cancel();
    await startServer(rig, { ...env, FFLEET_PORT: new URL(first.url).port });
  }
  await fleet.upload(localFile(content), "media://acme/again.bin", {
    onProgress: () => void (restarted ??= restart()),
  });
  expect(readFileSync(rig.path("acme/again.bin")).equals(content)).toBe(true);
  expect((await updates.next()).value.state).toBe("cancelled");
  await restarted;
});

test("any server carries an upload on, for its own token alone", async () => {
  const path = await begin("media://acme/two.txt", 6);
  expect((await patch(path, 0, "abc")).headers.get("upload-expires")).toMatch(/GMT$/);
  for (const method of ["HEAD", "DELETE"]) expect((await tus(method, path, { as: other })).status).toBe(404);
  expect((await patch(path, 3, "xyz", { as: other })).status).toBe(404);
  expect([(await patch(path, 0, "abc")).status, (await patch(path, 3, "defg")).status]).toEqual([409, 413]);
  expect((await patch(path, 3, "def", { server: hasty })).status).toBe(204);
  expect(readFileSync(rig.path("acme/two.txt"), "utf8")).toBe("abcdef");
});

test("an upload is in place whenever its offset is its length, also after a server died at its last byte", async () => {
  const [answered, died] = [
    await begin("media://acme/one/a.txt", 3),
    await begin("media://acme/one/b.txt", 3),
  ];
  await patch(answered, 0, "abc");
  writeFileSync(join(rig.folder, rig.staging()[0], "data"), "abc");
  for (const path of [answered, died])
    expect((await tus("HEAD", path)).headers.get("upload-offset")).toBe("3");
  expect([readdirSync(rig.path("acme/one")), rig.staging()]).toEqual([[".ffleet", "a.txt", "b.txt"], []]);
});

test("an upload replaces nothing unasked, not even a file that came while it was under way", async () => {
  const path = await begin("media://acme/race.txt", 3);
  rig.write("acme/race.txt", "first");
  expect((await (await patch(path, 0, "abc")).json()).error.code).toBe("OUTPUT_EXISTS");
  expect([readFileSync(rig.path("acme/race.txt"), "utf8"), rig.staging()]).toEqual(["first", []]);
  rig.write("acme/folder/kept.txt", "kept");
  expect(await codeOf(acme.fleet.upload(localFile("x"), "media://acme/folder", { overwrite: true }))).toBe(
    "OUTPUT_EXISTS",
  );
  expect(await codeOf(acme.fleet.deleteFile("media://acme/folder"))).toBe("INVALID_JOB");
});

test("an upload that cannot be right is refused with its cause, and leaves nothing", async () => {
  const upload = (file, location = "media://acme/no.bin", options = {}) =>
    connect(token).upload(file, location, options);
  await expect(upload(localFile(Buffer.alloc(2 ** 23 + 1)))).rejects.toMatchObject({
    code: "TOO_LARGE",
    message: expect.stringContaining("8MB"),
  });
  expect((await fetch(`${api.url}/v1/uploads`, { method: "OPTIONS" })).headers.get("tus-max-size")).toBe(
    "8388608",
  );
  const [growing, small] = [localFile(Buffer.alloc(2 ** 18)), localFile("x")];
  const refusals = [
    upload(growing, undefined, { onProgress: () => appendFileSync(growing, "more") }),
    upload(Readable.from([Buffer.from("abc"), Buffer.from("d")]), undefined, { bytes: 3 }),
    upload(small, "away://a.bin"),
    upload(small, "media://other/secret.txt/a.bin"),
    upload(small, join(rig.folder, "a.bin")),
    upload(small, "media://acme/.ffleet/receipts/a.json"),
  ];
  expect(await Promise.all(refusals.map(codeOf))).toEqual(
    ["INPUT_CHANGED", "STORAGE_FAILED", "OUTSIDE_ROOTS"].flatMap((code) => [code, code]),
  );
  expect([existsSync(rig.path("acme/no.bin")), existsSync(join(rig.folder, "away")), rig.staging()]).toEqual([
    false,
    false,
    [],
  ]);
});

test("a name that is too long, or an upload of no stated length, is the caller's mistake", async () => {
  const location = `media://acme/${"x".repeat(300)}`;
  for (const call of [() => acme.fleet.link(location), () => acme.fleet.deleteFile(location)])
    await expect(call()).rejects.toThrow(/^the file cannot be used: ENAMETOOLONG: name too long$/);
  const headers = { "upload-defer-length": 1, "upload-metadata": `location ${btoa("media://acme/a.bin")}` };
  expect((await tus("POST", "/v1/uploads", headers)).status).toBe(400);
});

test("an upload whose disk fills on the way fails at once, with that cause", async () => {
  const full = await startServer(rig, { ...env, FFLEET_MIN_FREE: "1000TB" });
  const path = await begin("media://acme/full.bin", 2 ** 23);
  const answer = await patch(path, 0, "x".repeat(2 ** 23), { server: full });
  expect((await answer.json()).error.message).toContain("no room");
  await tus("DELETE", path);
});

test("an abandoned upload expires, and its bytes are removed", async () => {
  const path = await begin("media://acme/left.txt", 6, hasty);
  expect(rig.staging()).toHaveLength(1);
  await until(() => rig.staging().length === 0);
  expect((await tus("HEAD", path)).status).toBe(404);
});

test("no spelling of a location takes a tenant's upload, link or delete out of its folders", async () => {
  symlinkSync(rig.path("other"), rig.path("acme/door"));
  symlinkSync(rig.path("other/secret.txt"), rig.path("acme/window.txt"));
  const spellings = [
    "other/secret.txt",
    "acme/../other/secret.txt",
    "acme/door/secret.txt",
    "acme/window.txt",
    "acme2/a",
  ];
  for (const location of [...spellings.map((path) => `media://${path}`), rig.path("other/secret.txt")]) {
    const { fleet } = acme;
    const calls = [
      fleet.upload(localFile("x"), location, { overwrite: true }),
      fleet.link(location),
      fleet.deleteFile(location),
    ];
    for (const code of await Promise.all(calls.map(codeOf)))
      expect(code, location).toMatch(/FORBIDDEN|OUTSIDE_ROOTS/);
  }
  expect(readFileSync(rig.path("other/secret.txt"), "utf8")).toBe("secret");
});

test("a link serves ranges to any origin, from any server", async () => {
  rig.write("acme/Ep #1 100%?.mp4", "0123456789");
  const url = await acme.fleet.link("media://acme/Ep #1 100%?.mp4");
  const read = async (headers, method = "GET") => {
    const got = await fetch(url.replace(api.url, hasty.url), { method, headers });
    return [got.status, got.headers.get("content-range"), await got.text()];
  };
  const { headers } = await fetch(url, { method: "HEAD" });
  expect(Object.fromEntries(headers)).toMatchObject({
    "content-type": "video/mp4",
    "content-length": "10",
    "access-control-allow-origin": "*",
    "cross-origin-resource-policy": "cross-origin",
  });
  expect(await read({ range: "bytes=2-4" })).toEqual([206, "bytes 2-4/10", "234"]);
  expect(await read({ range: "bytes=-3", "if-range": headers.get("etag") })).toEqual([
    206,
    "bytes 7-9/10",
    "789",
  ]);
  expect(await read({ range: "bytes=-30" })).toEqual([206, "bytes 0-9/10", "0123456789"]);
  expect(await read({ range: "bytes=2-4", "if-range": '"old"' })).toEqual([200, null, "0123456789"]);
  expect(await read({ range: "bytes=10-" })).toEqual([416, "bytes */10", ""]);
  expect(await read({ "if-none-match": headers.get("etag") })).toEqual([304, null, ""]);
  expect(Buffer.from(url.split("/").at(-2), "base64url").toString()).not.toContain("acme");
});

test("a link reaches only what it names, until it expires or its token is revoked", async () => {
  const third = await customer("third");
  for (const name of [
    "v/index.m3u8",
    "v/720/1.m4s",
    "v/...And.mp3",
    "v/.env",
    "v/.ffleet/r.json",
    "v2/a.txt",
    "a.txt",
  ])
    rig.write(`third/${name}`, "x");
  symlinkSync(rig.path("third/a.txt"), rig.path("third/v/out.txt"));
  symlinkSync(rig.path("third/v/.ffleet"), rig.path("third/v/in"));
  const [ladder, file] = [
    await third.fleet.link("media://third/v/"),
    await third.fleet.link("media://third/v2/a.txt"),
  ];
  const folder = ladder.replace(/index\.m3u8$/, "");
  expect(await Promise.all([ladder, `${folder}720/1.m4s`, file].map(statusOf))).toEqual([200, 200, 200]);
  expect(await statusOf(`${folder}...And.mp3`)).toBe(200);

  const paths = [
    "",
    "720",
    "../a.txt",
    "..%2fa.txt",
    "%2e%2e/v2/a.txt",
    "720/../../a.txt",
    "..%5ca.txt",
    "/a.txt",
    "a%00",
    ".env",
    "../v/index.m3u8",
  ];
  const strays = [...paths, ".ffleet/r.json", "%2effleet/r.json", "in/r.json", "out.txt"].map(
    (path) => folder + path,
  );
  for (const url of [...strays, `${file}/../../a.txt`, file.replace(/a\.txt$/, "b.txt")])
    expect(await statusOf(url), url).toBe(404);
  for (const location of ["media://third/v/.ffleet/r.json", "media://third/v/in/r.json"])
    expect(await codeOf(connect(token).link(location))).toBe("OUTSIDE_ROOTS");
  const changed = ladder.replace(/.(?=.{20}\/index)/, (letter) => (letter === "A" ? "B" : "A"));
  expect([await statusOf(changed), await statusOf(`${api.url}/links/a/b`)]).toEqual([403, 403]);

  const brief = await third.fleet.link("media://third/a.txt", { expires: "200ms" });
  await expect.poll(() => statusOf(brief)).toBe(403);
  expect(await statusOf(file)).toBe(200);
  await rig.fleet.tokens.revoke(third.id);
  await expect.poll(() => statusOf(file)).toBe(403);
});

test("a browser plays a linked video, and shows no upload as a page", async (context) => {
  const page = await (await useChromium(context)).newPage();
  const script = "<script>document.title = 'ran'</script>";
  for (const name of ["a.html", "a.svg", "a"]) {
    await acme.fleet.upload(localFile(script), `media://acme/${name}`);
    const url = await acme.fleet.link(`media://acme/${name}`);
    await Promise.all([page.waitForEvent("download"), expect(page.goto(url)).rejects.toThrow("Download")]);
  }
  rig.write("acme/a.vtt", script);
  await page.goto(await acme.fleet.link("media://acme/a.vtt"));
  expect(await page.locator("script").count()).toBe(0);

  await execa`ffmpeg -v error -f lavfi -i testsrc2=s=64x64:d=2 -pix_fmt yuv420p ${rig.path("acme/a.mp4")}`;
  await page.goto(await acme.fleet.link("media://acme/a.mp4"));
  await page.waitForFunction("document.querySelector('video').currentTime > 0");
});

test("the commands add, upload and link with nothing but a URL and a tenant's token", async () => {
  const remote = { FFLEET_REDIS_URL: "", FFLEET_URL: api.url, FFLEET_TOKEN: acme.token };
  const cli = (...args) => rig.cli(args, remote);
  const path = rig.write("elsewhere/ep 1.wav", "sound");
  expect(await cli("upload", path, "media://acme/raw/")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("media://acme/raw/ep 1.wav"),
  });
  const [link, added, refused] = await Promise.all([
    cli("link", "media://acme/raw/ep 1.wav", "--expires", "7d"),
    cli("add", "media://acme/raw/ep 1.wav", "-p", "audio", "-o", "media://acme/out", "--json"),
    cli("jobs", "--url", `${api.url}/elsewhere`),
  ]);
  expect(await (await fetch(link.stdout.trim())).text()).toBe("sound");
  expect(JSON.parse(added.stdout)).toMatchObject({ tenant: "acme", output: "media://acme/out/ep 1.m4a" });
  expect(refused.exitCode).toBe(2);
});
