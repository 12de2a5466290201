// Uses examples/uploads as a visitor would, from an upload to a moving picture in Chromium, by a link that expires.
// Usage: npx tsx test/example/uploads.ts <a copy of the example, installed and built> [screenshot.png]

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { closeChromium, useChromium } from "../support/chromium.ts";
import { cleanEnv } from "../support/command.ts";
import { freePort } from "../support/ports.ts";
import { until } from "../support/until.ts";

const [cwd, screenshot] = process.argv.slice(2);
const source = readdirSync(join(cwd, "src")).map((name) => readFileSync(join(cwd, "src", name), "utf8"));
const code = source.join("\n").replace(/\/\/ .*|\/\*\*.*|import \* as \w+/g, "");
assert.doesNotMatch(
  code,
  /\bas \w|\bany\b|child_process|ffmpeg|ffprobe|node:fs/,
  "the example has a cast, runs a tool or uses a disk",
);

const make = (args: string) => execa("ffmpeg", ["-v", "error", "-y", ...args.split(" ")], { cwd });
await make("-f lavfi -i testsrc2=s=640x360:d=6 -f lavfi -i sine=d=6 -c:v mpeg4 -q:v 4 lesson.mkv");
await make("-f lavfi -i color=s=32x32:r=1:d=2400 -c:v mpeg4 long.mkv");
writeFileSync(join(cwd, "lesson.srt"), "1\r\n00:00:00,000 --> 00:00:06,000\r\nWelcome to the course\r\n");
mkdirSync(join(cwd, "media"), { recursive: true });

const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const fleetEnv = {
  FFLEET_PORT: String(await freePort()),
  FFLEET_DATA: join(cwd, "data"),
  FFLEET_MIN_FREE: "0",
};
const run = (env: object, ...args: string[]) =>
  execa("node", args, { cwd, env: cleanEnv(env), extendEnv: false, reject: false, stderr: "inherit" });
const ffleet = (...args: string[]) => run(fleetEnv, "node_modules/ffleet/dist/cli.js", ...args, "--json");
const processes = [ffleet("up", "--root", "media=media")];
try {
  await until(async () => (await ffleet("workers")).stdout.includes('"ready"'));
  const rights = ["--tenant", "acme", "--folder", "media://acme", "--webhook", `${url}/webhooks`];
  const { token, webhookSecret } = JSON.parse((await ffleet("tokens", "create", ...rights)).stdout);
  const server = `http://127.0.0.1:${fleetEnv.FFLEET_PORT}`;
  const serviceEnv = { FFLEET_URL: server, FFLEET_TOKEN: token, WEBHOOK_SECRET: webhookSecret };
  processes.push(run({ ...serviceEnv, PORT: String(port), LINK_EXPIRES: "20s" }, "dist/main.js"));
  const browser = await useChromium({ skip: (why) => assert.fail(String(why)) });
  const page = await browser.newPage();
  await until(() => page.goto(url).catch(() => false));
  async function upload(name: string) {
    await page.getByLabel("Video").setInputFiles(join(cwd, name));
    await page.getByRole("button", { name: "Upload" }).click();
  }

  await upload("long.mkv");
  await page.getByText("This video lasts 40 minutes").waitFor();
  await page.getByLabel("English captions").setInputFiles(join(cwd, "lesson.srt"));
  await upload("lesson.mkv");
  await page.getByText("640×360, mpeg4, 6 s").waitFor();
  await page.getByText("Ready.").waitFor({ timeout: 120_000 });

  await page.locator("media-captions-button[mediasubtitleslist]").click();
  await page.locator("media-play-button").click();
  const video = "document.querySelector('video')";
  await page.waitForFunction(
    `${video}.getVideoPlaybackQuality().totalVideoFrames > 20 && ${video}.currentTime > 1`,
  );
  await page.waitForFunction(
    `[...${video}.textTracks].some((track) => track.mode === 'showing' && track.activeCues?.[0]?.text === 'Welcome to the course')`,
  );
  await page.locator("media-time-range").hover();
  await page.locator("media-preview-thumbnail img[src*='/scrub/sheet-']").waitFor();
  if (screenshot) await page.screenshot({ path: screenshot, fullPage: true });

  const tenants = (await ffleet("tenants")).stdout.split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(
    tenants.map(({ name, usage }) => [name, usage.at(-1).outputBytes > 0]),
    [["acme", true]],
  );

  const link = await page.getByText("Download the MP4").getAttribute("href");
  assert.ok(link.startsWith(`${server}/links/`), link);
  const status = () => page.evaluate(async (href) => (await fetch(href, { method: "HEAD" })).status, link);
  assert.equal(await status(), 200);
  await until(async () => (await status()) === 403, "the link's expiry");

  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByText("Deleted.").waitFor();
  const left = readdirSync(join(cwd, "media/acme"), { recursive: true, withFileTypes: true });
  assert.deepEqual(
    left.filter((entry) => entry.isFile()),
    [],
  );
  console.log(
    "the example plays an upload by a link that expires, with captions and scrub previews, and deletes it",
  );
} finally {
  await closeChromium();
  for (const each of processes) each.kill();
  await Promise.all(processes);
}
