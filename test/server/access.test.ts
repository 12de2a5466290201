import { afterAll, beforeAll, expect, test } from "vitest";
import { badInput, openQueue } from "../support/queue.ts";
import { Rig } from "../support/rig.ts";
import { startServer, token } from "../support/server.ts";

/** Every route, by who may use it besides the operator. A route that is in no list fails the tests here. */
const rules = {
  anyone: [
    "GET /healthz",
    "POST /login",
    "GET /links/*",
    "OPTIONS /links/*",
    "OPTIONS /v1/uploads",
    "OPTIONS /v1/uploads/:id",
  ],
  viewer: [
    "GET /library",
    "GET /page/*",
    "GET /session",
    "GET /v1/library",
    "GET /v1/library/series",
    "POST /v1/library/open",
    "POST /v1/library/play",
    "GET /v1/library/:id",
    "GET /v1/library/:id/next",
    "GET /v1/library/:id/poster",
    "GET /v1/library/:id/file",
    "GET /v1/library/streams/:stream/:name",
  ],
  tenant: [
    "GET /openapi.json",
    "POST /v1/jobs",
    "POST /v1/jobs/batch",
    "GET /v1/jobs",
    "GET /v1/jobs/:id",
    "DELETE /v1/jobs/:id",
    "GET /v1/jobs/:id/events",
    "GET /v1/jobs/:id/log",
    "POST /v1/jobs/:id/cancel",
    "POST /v1/jobs/:id/promote",
    "POST /v1/jobs/:id/focus",
    "POST /v1/jobs/lookup",
    "POST /v1/jobs/ids",
    "POST /v1/jobs/cancel",
    "POST /v1/jobs/promote",
    "POST /v1/jobs/replay",
    "POST /v1/jobs/purge",
    "GET /v1/events",
    "POST /v1/probe",
    "GET /v1/groups/:name",
    "POST /v1/groups/:name/cancel",
    "POST /v1/groups/:name/promote",
    "GET /v1/dead-letters",
    "GET /v1/dead-letters/summary",
    "POST /v1/dead-letters/replay",
    "POST /v1/dead-letters/purge",
    "GET /v1/tenants",
    "GET /v1/tenants/:name",
    "GET /v1/roots",
    "GET /v1/presets",
    "GET /v1/pause",
    "GET /v1/time",
    "POST /v1/uploads",
    "HEAD /v1/uploads/:id",
    "PATCH /v1/uploads/:id",
    "DELETE /v1/uploads/:id",
    "DELETE /v1/files",
    "POST /v1/links",
  ],
  operator: [
    "GET /v1/workers",
    "POST /v1/workers/:name/drain",
    "GET /v1/queues",
    "POST /v1/pause",
    "POST /v1/resume",
    "POST /v1/tenants/:name",
    "POST /v1/tokens",
    "GET /v1/tokens",
    "DELETE /v1/tokens/:id",
    "GET /metrics",
    "GET /",
    "GET /jobs",
    "GET /jobs/:id",
    "GET /overview",
    "GET /console/shares",
    "GET /console/jobs",
    "GET /console/jobs/:id",
    "POST /console/tenant",
    "POST /console/resume",
  ],
};

/** All of Bull Board's are the operator's. */
function ruleOf({ method, route }) {
  const names = [method, method.replace("HEAD", "GET")].map((each) => `${each} ${route}`);
  const rule = Object.keys(rules).find((rule) => names.some((name) => rules[rule].includes(name)));
  return rule ?? (/^\/queues(\/|$)/.test(route) ? "operator" : undefined);
}

const rig = new Rig();
let api, routes, viewer, stranger, victims;

beforeAll(async () => {
  await rig.redis.start();
  api = await startServer(rig, { FFLEET_LOG_LEVEL: "debug" });
  routes = api.records
    .filter(({ msg }) => msg === "route added")
    .flatMap(({ method, route }) => [method].flat().map((method) => ({ method, route })));
  viewer = (await rig.fleet.tokens.create({ viewer: true })).token;
  stranger = (await rig.fleet.tokens.create({ tenant: "stranger", folders: ["/stranger"] })).token;
  const queue = openQueue(rig);
  const fields = { tenant: "acme", groups: ["acme"], input: "/acme/private.wav", meta: { note: "private" } };
  victims = await queue.addMany(2, fields);
  await (await queue.lease()).fail({ ...badInput, message: "private" });
});
afterAll(() => rig.close());

/** With all that a route may want filled in from this job and this name. */
function call({ method, route }, headers, id = victims[0], name = "acme") {
  const path = route.replace(":id", id).replace(/:\w+\??|\*/g, name);
  const bodies = [
    [/(lookup|replay|purge|jobs\/cancel)$/, { ids: [id] }],
    [/jobs\/promote$/, { ids: [id], priority: "low" }],
    [/promote$/, { priority: "low" }],
    [/focus$/, { seconds: [1] }],
    [/probe$/, { input: `/${name}/a.wav` }],
    [/jobs$/, { input: `/${name}/a.wav`, output: "/stranger/a.m4a", preset: "audio" }],
    [/batch$/, { jobs: [] }],
  ];
  const body = JSON.stringify(bodies.find(([pattern]) => pattern.test(route))?.[1] ?? {});
  return fetch(api.url + path, {
    method,
    redirect: "manual",
    headers: { "content-type": "application/json", ...headers },
    body: ["GET", "HEAD"].includes(method) ? undefined : body,
  });
}

const bearer = (text) => ({ authorization: `Bearer ${text}` });

async function logIn(text) {
  const response = await fetch(`${api.url}/library?token=${text}`, { redirect: "manual" });
  const cookies = response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
  return { cookie: cookies.join("; "), origin: api.url };
}

test("every route has a rule, which the OpenAPI document states", async () => {
  expect(routes.filter((route) => !ruleOf(route))).toEqual([]);
  const served = routes.map(({ method, route }) => `${method} ${route}`);
  expect(served).toEqual(expect.arrayContaining(Object.values(rules).flat()));
  expect(served.filter((route) => route.includes(" /queues")).length).toBeGreaterThan(10);
  for (const [path, methods] of Object.entries((await api.get("/openapi.json")).body.paths)) {
    for (const [method, operation] of Object.entries(methods)) {
      const route = {
        method: method.toUpperCase(),
        route: path.replace("{*}", "*").replace(/{(\w+)}/g, ":$1"),
      };
      expect(operation["x-access"], `${method} ${path}`).toEqual([ruleOf(route)]);
    }
  }
});

test("each route refuses whoever its rule does not name", async () => {
  const wrong = (text) => bearer(text.replace(/.$/, (last) => (last === "0" ? "1" : "0")));
  const nobodies = [{}, wrong(token), wrong(stranger), { cookie: `ffleet=${token}` }, await logIn(stranger)];
  const callers = [
    ...nobodies.map((headers) => ["nobody", headers]),
    ["viewer", bearer(viewer)],
    ["viewer", await logIn(viewer)],
    ["tenant", bearer(stranger)],
  ];
  const faults = [];
  for (const route of routes.filter((route) => ruleOf(route) !== "anyone")) {
    const tries = callers.map(async ([role, headers]) => {
      const response = await call(route, headers, "0".repeat(16), "stranger");
      await response.body?.cancel();
      const refusal = [401, 403].find((status) => status === response.status);
      const expected = role === "nobody" ? 401 : role === ruleOf(route) ? undefined : 403;
      if (refusal !== expected) faults.push({ ...route, role, status: response.status });
    });
    await Promise.all(tries);
  }
  expect(faults).toEqual([]);
  expect((await fetch(`${api.url}/nowhere`)).status).toBe(401);
});

test("to another tenant, each route answers of a job as of one that does not exist, and changes nothing", async () => {
  const before = await rig.fleet.jobs({ tenant: "acme" });
  const answer = async (route, id, name) => {
    const response = await call(route, bearer(stranger), id, name);
    return `${response.status} ${await response.text()}`.replaceAll(id, "ID").replaceAll(name, "NAME");
  };
  const varies = ["/v1/events", "/v1/time", "/openapi.json"];
  for (const route of routes.filter((route) => ruleOf(route) === "tenant" && !varies.includes(route.route))) {
    for (const id of victims) {
      const real = await answer(route, id, "acme");
      expect(real, route.route).toBe(await answer(route, "f".repeat(16), "none"));
      expect(real).not.toMatch(/^5|private/);
    }
  }
  expect(before.map(({ state }) => state)).toEqual(["failed", "waiting"]);
  expect(await rig.fleet.jobs({ tenant: "acme" })).toEqual(before);
});
