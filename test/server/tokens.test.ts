import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { jobSpec, recipesOf, validate } from "@ffleet/job";
import { Fleet } from "@ffleet/sdk";
import { afterAll, beforeAll, expect, test } from "vitest";
import { dumpRedis } from "../release/redis-data.ts";
import { useProgram } from "../support/programs.ts";
import { encoding, pacedPresets, Rig, reach } from "../support/rig.ts";
import { startServer } from "../support/server.ts";

// One fleet serves the whole file. Its worker is paused for background jobs, so those wait.
const rig = new Rig();
let api, acme, beta;

const startWorker = (FFLEET_COMMANDS) => rig.worker({ FFLEET_ROOTS: `media=${rig.root}`, FFLEET_COMMANDS });

async function holder(tenant, more = {}) {
  mkdirSync(rig.path(tenant), { recursive: true });
  const folders = [`media://${tenant}`, rig.path(tenant)];
  const created = await rig.fleet.tokens.create({ tenant, folders, ...more });
  const fleet = new Fleet({ url: api.url, token: created.token });
  rig.defer(() => fleet.close());
  return Object.assign(fleet, created);
}

beforeAll(async () => {
  await rig.redis.start();
  await rig.fleet.pause({ priority: "background" });
  const jingle = {
    name: "jingle",
    extension: "wav",
    args: ["-i", "{bed}", "-i", "{voice}", "-filter_complex", "amix=3"],
    files: { bed: rig.tone("brand/bed.wav"), voice: null },
    trial: false,
  };
  writeFileSync(rig.env.FFLEET_PRESETS, JSON.stringify([...pacedPresets, jingle]));
  [api] = await Promise.all([startServer(rig), startWorker("trusted")]);
  [acme, beta] = await Promise.all([holder("acme", { commands: true }), holder("beta")]);
  for (const name of ["acme/a.wav", "beta/a.wav", "acme-2/a.wav"]) rig.tone(name);
});
afterAll(() => rig.close());

let names = 0;
const request = (tenant, more = {}) => ({
  input: `media://${tenant}/a.wav`,
  output: `media://${tenant}/out/${++names}.m4a`,
  preset: "audio",
  ...more,
});
const waiting = (tenant, more = {}) => request(tenant, { priority: "background", ...more });
const codeOf = (promise) =>
  promise.then(
    () => "accepted",
    ({ code }) => code,
  );
const idsOf = (jobs) => jobs.map(({ id }) => id);

test("a token fixes the tenant, the highest priority and whether commands may run", async () => {
  const slow = await holder("slow", { maxPriority: "background" });
  const job = await slow.add(request("slow"));
  expect(await job.status()).toMatchObject({ tenant: "slow", priority: "background" });
  expect((await job.status()).options).toEqual({});
  const refused = [
    slow.add(request("slow", { tenant: "acme" })),
    slow.add(request("slow", { priority: "low" })),
    acme.add(request("acme", { priority: "high" })),
    slow.add(request("slow", { preset: "ffmpeg", options: { args: ["-i", "{input}", "{output}"] } })),
    job.promote("urgent"),
    slow.tenant("slow").set({ weight: 9 }),
    slow.tenant("acme").status(),
    slow.tokens.create({ viewer: true }),
    slow.resume(),
  ];
  expect(new Set(await Promise.all(refused.map(codeOf)))).toEqual(new Set(["FORBIDDEN"]));
  for (const field of [{ folders: ["/"] }, { token: acme.id }])
    expect((await api.post("/v1/jobs", waiting("slow", field))).status).toBe(400);
  expect((await slow.tenants()).map(({ name, waiting }) => [name, waiting])).toEqual([["slow", 1]]);
});

test("a server does not take a tenant's token for the operator's", async () => {
  await expect(startServer(rig, { FFLEET_TOKEN: acme.token })).rejects.toThrow("FFLEET_TOKEN is a tenant's");
});

test("no spelling of a location reaches beyond a token's folders, in any field", async () => {
  const spellings = [
    "media://beta/a",
    "media://acme-2/a",
    "media://acme/../beta/a",
    "media://acme/x/../../beta/a",
    "media://acme/..\\beta/a",
    "media://ACME/a",
    ...[".ffleet", ".FFleet", ".ffleet.", ".\ufb04eet"].map((name) => `media://acme/${name}/a`),
    "media:///beta/a",
    "other://acme/a",
    "s3://acme/a",
    rig.path("beta/a"),
    `${rig.path("acme")}/../beta/a`,
    `${rig.path("acme")}-2/a`,
  ];
  const video = (options) => ({ preset: "web", output: "media://acme/a.mp4", options });
  const requests = spellings.flatMap((at) =>
    [
      { input: `${at}.wav` },
      { output: `${at}.m4a` },
      { preset: "podcast", options: { intro: `${at}.wav` } },
      video({ subtitles: [{ file: `${at}.srt` }] }),
      video({ watermark: { image: `${at}.png` } }),
      video({ pictureFrom: at }),
      video({ still: `${at}.png` }),
      video({ audio: [{ file: `${at}.wav`, language: "fr" }] }),
      { input: `${at}.mkv`, preset: "shrink", output: undefined, replace: true },
      { edit: { intro: `${at}.wav` } },
      { edit: { outro: `${at}.wav` } },
      { edit: { insert: [{ at: 0.1, file: `${at}.wav` }] } },
      { edit: { mix: [`${at}.wav`] } },
      { preset: "ffmpeg", options: { args: ["-i", "{other}", "{output}"], files: { other: `${at}.wav` } } },
      { preset: "jingle", output: "media://acme/j.wav", options: { files: { voice: `${at}.wav` } } },
    ].map((fields) => request("acme", fields)),
  );
  const outputsAt = (output) => ({ a: video({}), b: { preset: "hls", output } });
  requests.push(...spellings.map((at) => ({ input: "media://acme/a.wav", outputs: outputsAt(at) })));
  const itself = ["media://acme", "media://acme/", "media://acme//", "media://acme/."];
  requests.push(...itself.map((output) => request("acme", { preset: "hls", output })));
  const answers = (await acme.addMany(requests)).map(({ error }) => `${error?.code} ${error?.message}`);
  expect(answers.filter((answer) => !answer.startsWith("FORBIDDEN"))).toEqual([]);
  for (const at of spellings) expect(await codeOf(acme.probe(`${at}.wav`))).toBe("FORBIDDEN");
  expect((await acme.probe(rig.path("acme/a.wav"))).audio).toHaveLength(1);
});

test("the worker refuses a link that leads out of the folders, and follows one that stays inside", async () => {
  symlinkSync(rig.path("beta/a.wav"), rig.path("acme/file.wav"));
  symlinkSync(rig.path("beta/a.wav"), rig.path("acme/over.wav"));
  symlinkSync(rig.path("beta"), rig.path("acme/folder"));
  symlinkSync(rig.root, rig.path("acme/up"));
  symlinkSync(rig.path("acme/a.wav"), rig.path("acme/own.wav"));
  const escapes = [
    { input: "media://acme/file.wav" },
    { input: rig.path("acme/folder/a.wav") },
    { input: "media://acme/folder/missing.wav" },
    { output: "media://acme/folder/new/a.m4a" },
    { output: "media://acme/over.wav", overwrite: true },
    { output: "media://acme/up/acme", preset: "hls", overwrite: true },
    { preset: "podcast", options: { intro: "media://acme/file.wav" } },
    { edit: { mix: ["media://acme/file.wav"] } },
    {
      preset: "jingle",
      output: "media://acme/j.wav",
      options: { files: { voice: "media://acme/file.wav" } },
    },
  ];
  const jobs = await Promise.all(escapes.map((fields) => acme.add(request("acme", fields))));
  const errors = await Promise.all([
    ...jobs.map((job) => job.wait().catch((error) => error)),
    acme.probe("media://acme/file.wav").catch((error) => error),
  ]);
  expect(errors.map(({ code }) => code)).toEqual(errors.map(() => "OUTSIDE_ROOTS"));
  expect(errors.join()).not.toMatch(/beta|media=/);
  expect(readdirSync(rig.path("beta"))).toEqual(["a.wav"]);
  const options = { files: { voice: "media://acme/own.wav" } };
  await (await acme.add(request("acme", { preset: "jingle", output: "media://acme/j.wav", options }))).wait();

  expect(await beta.deadLetters.replay({ all: true })).toEqual([]);
  expect(await codeOf(acme.deadLetters.replay({ all: true, priority: "high" }))).toBe("FORBIDDEN");
  expect(await acme.deadLetters.purge({ all: true })).toHaveLength(escapes.length);
});

test("keys, groups, searches and after stay within a tenant", async () => {
  const shared = { key: "k", groups: ["g"] };
  const [first, second] = [waiting("acme", shared), waiting("beta", shared)];
  const [ours, theirs] = [await acme.add(first), await beta.add(second)];
  const operators = await rig.fleet.add(waiting("beta", { key: "o", groups: ["g"], tenant: "beta" }));
  expect([ours.created, theirs.created, (await ours.status()).key]).toEqual([true, true, "k"]);
  expect((await acme.add(first)).id).toBe(ours.id);
  expect((await rig.fleet.add({ ...first, tenant: "acme" })).id).toBe(ours.id);
  expect(await codeOf(beta.add(waiting("beta", { key: "o" })))).toBe("KEY_CONFLICT");
  for (const key of ["o", "\nbeta\nk"]) expect((await acme.add(waiting("acme", { key }))).created).toBe(true);

  expect(await acme.group("g").status()).toMatchObject({ total: 1, counts: { waiting: 1 } });
  expect((await rig.fleet.group("g").status()).total).toBe(3);
  for (const filter of [{ search: theirs.id }, { search: second.output }, { tenant: "beta" }])
    expect(await acme.jobs(filter)).toEqual([]);
  expect(idsOf(await beta.jobs({ search: "a.wav" }))).toEqual([theirs.id, operators.id]);

  const after = async (id) => {
    const { state, error } = await (await acme.add(waiting("acme", { after: id }))).status();
    return [state, error?.message.replace(id, "ID")];
  };
  expect(await after(theirs.id)).toEqual(await after("f".repeat(16)));
  const [mixed] = await after([ours.id, theirs.id]);
  expect(mixed).toBe("cancelled");
  expect(await after(ours.id)).toEqual(["waiting", undefined]);

  expect(idsOf(await acme.group("g").cancel())).toEqual([ours.id]);
  expect((await beta.group("g").status()).counts.waiting).toBe(2);
  expect((await beta.add({ ...second, once: true })).id).toBe(theirs.id);
});

test("a job that is bound to folders is one that a worker of 0.2.0 neither fits nor can run", async () => {
  const { id } = await acme.add(waiting("acme"));
  const { needs } = JSON.parse(await rig.redis.command("get", `{ffleet}:fleet:job:${id}`));
  expect(JSON.parse(needs).features).toContain("field folders");
  // That release takes the spec as it is stored, and checks its options before it touches a file.
  const { spec } = JSON.parse(await rig.redis.command("hget", `{ffleet}:jobs:${id}`, "data"));
  expect(() => recipesOf(spec)).toThrow("needsNewerWorker");
  expect(() => recipesOf(validate(jobSpec, waiting("acme")))).not.toThrow();
});

test("a token hears only of its tenant's changes, is stored as a hash, and its streams end when it is revoked", async () => {
  const made = await rig.cli([
    "tokens",
    "create",
    "--tenant",
    "gamma",
    "--folder",
    "gamma",
    "--label",
    "Gamma",
  ]);
  const [{ id, token }] = made.records;
  expect(JSON.stringify(await dumpRedis(rig))).not.toContain(token.slice(-48));
  expect((await rig.cli(["tokens", "list"])).stdout).toMatch(`Gamma  ${rig.path("gamma")}; up to normal`);

  const send = (path) => api.send(path, { headers: { authorization: `Bearer ${token}` } });
  const job = await rig.fleet.add(waiting("gamma", { tenant: "gamma" }));
  const [changes, events] = await Promise.all([send("/v1/events"), send(`/v1/jobs/${job.id}/events`)]);
  const other = await acme.add(waiting("acme"));
  await rig.fleet.add(waiting("gamma", { tenant: "gamma" })).then((second) => second.cancel());
  await rig.fleet.tokens.revoke(id);
  const heard = await changes.text();
  expect(heard).toMatch(/data: [\da-f]{16}/);
  expect(heard).not.toContain(other.id);
  expect(await events.text()).toContain('"state":"waiting"');
  expect((await send("/v1/jobs")).status).toBe(401);
  expect((await job.status()).state).toBe("waiting");
});

test("deleting a job frees its key, and removes only the outputs that are still its own", async () => {
  await rig.video("acme/v.mkv", 1, "64x64");
  const outputs = {
    stream: { preset: "hls", output: "media://acme/made/hls" },
    poster: { preset: "thumbnail", output: "media://acme/made/a.jpg" },
    edited: { preset: "thumbnail", output: "media://acme/made/b.jpg" },
  };
  const asked = {
    input: "media://acme/v.mkv",
    outputs,
    key: "v",
    once: true,
    meta: { name: "Zoë's secret" },
  };
  const job = await acme.add(asked);
  await job.wait();
  await rig.redis.command("xadd", `{ffleet}:fleet:log:${job.id}`, "*", "chunks", "[]");
  writeFileSync(rig.path("acme/made/b.jpg"), "someone's work");

  const narrow = await holder("acme", { folders: ["media://acme/out"] });
  expect(await codeOf(narrow.job(job.id).delete({ outputs: true }))).toBe("FORBIDDEN");
  const deleted = await job.delete({ outputs: true });
  expect(deleted.deletedOutputs).toEqual([outputs.stream.output, outputs.poster.output]);
  expect(readdirSync(rig.path("acme/made"))).toEqual([".ffleet", "b.jpg"]);
  expect(readdirSync(rig.path("acme/made/.ffleet/receipts"))).toHaveLength(1);
  expect(JSON.stringify(await dumpRedis(rig))).not.toContain("secret");
  expect(await rig.redis.command("exists", `{ffleet}:fleet:log:${job.id}`)).toBe(0);
  expect((await acme.add({ ...asked, priority: "background" })).created).toBe(true);
});

test("a delete stops a running job, and leaves an output that a later job has replaced", async () => {
  const running = await rig.fleet.add(rig.paced(300));
  await reach(running, encoding);
  expect(await running.delete({ outputs: true })).toMatchObject({ state: "cancelled", deletedOutputs: [] });
  expect(rig.encodes()).toEqual([]);

  const first = rig.quick();
  const old = await (await rig.fleet.add(first)).wait();
  const later = await (
    await rig.fleet.add({ ...first, input: rig.tone("b.wav", 1), overwrite: true })
  ).wait();
  expect((await rig.cli(["delete", old.id, "--outputs"])).stderr).toContain("changed or replaced");
  expect(existsSync(first.output)).toBe(true);
  expect((await rig.cli(["delete", later.id, "--outputs"])).stdout).toContain(`Deleted ${first.output}`);
  expect([existsSync(first.output), existsSync(first.input)]).toEqual([false, true]);
});

test("a token's own command runs only in a sandbox, which holds it to its files", async (context) => {
  const run = async (input) => {
    const options = { args: ["-i", input, "{output}"] };
    return codeOf((await acme.add(request("acme", { preset: "ffmpeg", options, attempts: 1 }))).wait());
  };
  expect(await run("{input}")).toBe("UNSUPPORTED");
  useProgram("bwrap", context);
  await startWorker("sandboxed");
  expect(await run("{input}")).toBe("accepted");
  expect(await run(rig.path("beta/a.wav"))).not.toBe("accepted");
});
