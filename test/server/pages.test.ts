import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { closeChromium, useChromium } from "../support/chromium.ts";
import { encoding, Rig, reach } from "../support/rig.ts";
import { startServer, token } from "../support/server.ts";

/** If it were ever taken for HTML, the page would hold an element with this id. */
const markup = "<b id=injected>é";

const rig = new Rig();
let server;
let victim;

beforeAll(async () => {
  await rig.redis.start();
  [server] = await Promise.all([startServer(rig), rig.worker()]);
  victim = await rig.fleet.add(
    rig.paced(300, { input: rig.tone(`victim ${markup}.wav`, 300), priority: "low", meta: { markup } }),
  );
  await reach(victim, encoding);
});
afterAll(() => Promise.all([closeChromium(), rig.close()]));

async function deadLetter(name) {
  const job = await rig.fleet.add(rig.quick({ input: rig.write(name, "no audio"), priority: "urgent" }));
  await reach(job, "failed");
  await rig.fleet.deadLetters.summary();
  return job;
}

/** A page that fails its test if it asks another site for anything, throws, or takes users' text for HTML. */
async function open(context, path) {
  const page = await (await useChromium(context)).newPage();
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
  );
  context.onTestFinished(async () => {
    expect([faults, await page.locator("#injected").count()]).toEqual([[], 0]);
    await page.close();
  });
  await page.goto(server.url + path);
  return page;
}

test("the fleet page shows a preemption as it happens, and why a job waits", async (context) => {
  const page = await open(context, `/?token=${token}`);
  expect(page.url()).toBe(`${server.url}/`);
  await page.locator(".job.low.running", { hasText: `victim ${markup}.wav` }).waitFor();
  // The longest window, so that a slow machine still shows it all.
  await page.getByRole("button", { name: "15 min" }).click();

  const urgent = await rig.fleet.add(rig.paced(300, { priority: "urgent" }));
  await page.locator(".job.low.suspended").waitFor();
  await urgent.cancel();
  const lane = (n) =>
    page
      .locator(".lane")
      .nth(n)
      .locator(".span")
      .evaluateAll((spans) => spans.map(({ className }) => className));
  await expect.poll(() => lane(0)).toEqual(["span low running", "span low suspended", "span low running"]);
  expect(await lane(1)).toEqual(["span urgent running"]);

  const waiting = await rig.fleet.add(rig.quick({ priority: "background" }));
  const row = page.getByRole("row", { name: /^background/ });
  await row.getByText("waiting for a free core").waitFor();
  await row.getByRole("button", { name: "Pause" }).click();
  await row.getByText("background jobs are paused").waitFor();
  expect(await rig.fleet.paused()).toEqual(["background"]);
  await waiting.cancel();
});

test("after the login form, a dead letter shows its cause and is replayed by its button", async (context) => {
  const page = await open(context, "/");
  const name = `bad ${markup}.wav`;
  const job = await deadLetter(name);
  for (const typed of ["wrong", token]) {
    await page.getByLabel("Token").fill(typed);
    await page.getByRole("button", { name: "Log in" }).click();
    if (typed !== token) await page.getByRole("alert").waitFor();
  }
  const letter = page.locator(".dead-letter", { hasText: name });
  await letter.getByText("INPUT_UNREADABLE").click();
  expect(await letter.locator("pre").innerText()).toContain(markup);

  rig.tone(name);
  await letter.getByRole("button", { name: "Replay" }).click();
  await letter.waitFor({ state: "detached" });
  expect((await job.wait()).state).toBe("succeeded");
});

test("a page of another origin cannot act through a browser that is logged in", async (context) => {
  const browser = await (await useChromium(context)).newContext();
  context.onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${server.url}/?token=${token}`);

  // Another port is the same site, so the cookie does go along.
  const action = `${server.url}/v1/jobs/${victim.id}/cancel`;
  const other = createServer((_, response) =>
    response
      .setHeader("content-type", "text/html")
      .end(`<form method=post action=${action}><button>Go</button>`),
  );
  context.onTestFinished(() => other.close().closeAllConnections());
  await once(other.listen(0, "127.0.0.1"), "listening");
  await page.goto(`http://127.0.0.1:${other.address().port}`);
  const [response] = await Promise.all([page.waitForResponse(action), page.getByRole("button").click()]);
  expect(response.status()).toBe(403);
  await reach(victim, "running");
});

test("Bull Board shows every queue, a job's name and log, and replays a dead letter", async (context) => {
  const page = await open(context, `/?token=${token}`);
  await page.getByRole("link", { name: "Bull Board" }).click();
  for (const queue of ["urgent", "high", "normal", "low", "background", "dead-letters", "cancelled"]) {
    await page.getByRole("link", { name: queue }).first().waitFor();
  }

  await page.goto(`${server.url}/queues/queue/low?status=active`);
  await page.getByText(`paced: victim ${markup}.wav`).waitFor();
  await page.getByText("Logs", { exact: true }).click();
  await page.getByText("attempt 1 started").waitFor();

  const name = `board ${markup}.wav`;
  const job = await deadLetter(name);
  await page.goto(`${server.url}/queues/queue/dead-letters?status=failed`);
  await page.getByText("INPUT_UNREADABLE").first().waitFor();
  await page.getByText("Logs", { exact: true }).click();
  await page.getByText("attempt 1 started").waitFor();
  const icons = (selector) =>
    page
      .locator(`${selector}:visible > svg`)
      .evaluateAll((all) => [...new Set(all.map(({ classList }) => classList[1]))]);
  expect(await icons("main button")).toEqual([
    "lucide-refresh-cw",
    "lucide-trash2",
    "lucide-maximize",
    "lucide-copy",
  ]);
  rig.tone(name);
  await page.getByRole("button", { name: "Retry all" }).click();
  const retried = page.waitForResponse((response) => response.request().method() === "PUT");
  await page.getByRole("button", { name: "Confirm" }).click();
  await retried;
  expect((await job.wait()).state).toBe("succeeded");
});

test("each of Bull Board's writes is a replay, a purge, or switched off", async () => {
  // Its own list of routes, so that one which an upgrade brings is tried too.
  const { appRoutes } = await import("../../node_modules/@bull-board/api/dist/routes.js");
  const [dead, waiting] = [
    await deadLetter("dead.wav"),
    await rig.fleet.add(rig.quick({ priority: "background" })),
  ];
  const write = (method, route, queueName, jobId) => {
    const values = { queueName, jobId, queueStatus: "failed", schedulerId: "x" };
    return server.send(`/queues${route.replace(/:(\w+)/g, (_, name) => values[name])}`, {
      method: method.toUpperCase(),
    });
  };
  const writes = appRoutes.api.filter(({ method }) => method !== "get");
  const states = async () => [
    await rig.fleet.paused(),
    (await rig.fleet.jobs()).map(({ id, state }) => [id, state]),
  ];
  await reach(victim, "running");
  const before = await states();
  for (const { method, route } of writes) {
    const statuses = [
      (await write(method, route, "background", waiting.id)).status,
      (await write(method, route, "cancelled", "x")).status,
    ];
    if (!/retry|clean/.test(route))
      statuses.push((await write(method, route, "dead-letters", dead.id)).status);
    expect([route, new Set(statuses)]).toEqual([route, new Set([405])]);
  }
  expect(await states()).toEqual(before);

  await write("put", "/api/queues/:queueName/:jobId/clean", "dead-letters", dead.id);
  await expect(dead.status()).rejects.toMatchObject({ code: "JOB_NOT_FOUND" });
  await deadLetter("another.wav");
  await write("put", "/api/queues/:queueName/clean/:queueStatus", "dead-letters");
  expect(await rig.redis.command("zcard", "{ffleet}:fleet:dead-letters")).toBe(0);
});
