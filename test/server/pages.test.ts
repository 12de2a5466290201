import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { closeChromium, useChromium } from "../support/chromium.ts";
import { markup, openPage } from "../support/console.ts";
import { encoding, Rig, reach } from "../support/rig.ts";
import { startServer, token } from "../support/server.ts";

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

const open = (context, path) => openPage(context, server.url + path, { isLoggedIn: false });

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
