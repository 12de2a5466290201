// `npm run load`: 50 clients add and poll for 20 s while a worker converts. Then every job must end, and be told of.
// It runs once with the operator's token, and once with 1,000 tenants' tokens that each have a folder and a webhook.
import assert from "node:assert/strict";
import { Rig } from "../support/rig.ts";
import { token as operators, startReceiver, startServer } from "../support/server.ts";
import { until } from "../support/until.ts";

const [clients, seconds] = [50, Number(process.env.LOAD_SECONDS ?? 20)];

async function run(rig: Rig, tokens: number) {
  await rig.redis.start();
  const receiver = await startReceiver(rig);
  const [api] = await Promise.all([startServer(rig, tokens ? {} : receiver.env), rig.worker()]);
  const callers = tokens
    ? []
    : [{ token: operators, input: rig.tone("all/tone.wav"), folder: rig.path("all") }];
  for (let n = 0; n < tokens; n++) {
    const [tenant, folder] = [`tenant${n}`, rig.path(`tenant${n}`)];
    const created = await rig.fleet.tokens.create({
      tenant,
      folders: [folder],
      webhook: `${receiver.url}/${n}`,
    });
    receiver.secrets.set(`/hook/${n}`, created.webhookSecret);
    callers.push({ token: created.token, input: rig.tone(`${tenant}/tone.wav`), folder });
  }
  const ids: string[] = [];
  const times: number[] = [];

  async function timed(status: number, token: string, path: string, body?: object) {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const start = performance.now();
    const response = await api.send(path, {
      headers,
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    const answer = await response.json();
    times.push(performance.now() - start);
    assert.equal(response.status, status, JSON.stringify(answer));
    return answer;
  }

  const deadline = performance.now() + seconds * 1000;
  let added = 0;
  async function client() {
    while (performance.now() < deadline) {
      const { token, input, folder } = callers[added++ % callers.length];
      const request = { input, output: `${folder}/out/${added}.m4a`, preset: "audio", groups: ["load"] };
      const { id } = await timed(201, token, "/v1/jobs", request);
      ids.push(id);
      await timed(200, token, `/v1/jobs/${id}`);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));

  await api.post("/v1/groups/load/cancel");
  const jobs = await rig.fleet.group("load").wait();
  assert.deepEqual(jobs.map(({ id }) => id).sort(), ids.sort());
  await until(
    () => new Set(receiver.calls.map(({ data }) => data.id)).size === ids.length,
    "a webhook for each job",
  );
  for (const { url, data } of tokens ? receiver.calls : [])
    assert.equal(url, data.tenant.replace("tenant", "/hook/"));

  times.sort((a, b) => a - b);
  const [median, tail] = [0.5, 0.99].map((share) => times[Math.floor(times.length * share)] ?? 0);
  const succeeded = jobs.filter(({ state }) => state === "succeeded").length;
  console.log(tokens ? `With ${tokens} tokens:` : "With the operator's token:");
  console.log(
    `  ${times.length} requests without an error: median ${Math.round(median)} ms, 99th percentile ${Math.round(tail)} ms`,
  );
  console.log(
    `  ${ids.length} jobs, ${succeeded} converted and the rest cancelled: ${receiver.calls.length} webhooks`,
  );
  return median;
}

const medians = [];
for (const tokens of [0, 1000]) {
  const rig = new Rig();
  medians.push(await run(rig, tokens).finally(() => rig.close()));
}
console.log(`The median with tokens is ${(medians[1] / medians[0]).toFixed(2)} times that without.`);
