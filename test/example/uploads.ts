// Uses examples/uploads as a visitor would, from an upload to a moving picture in Chromium.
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
  /\bas \w|\bany\b|child_process|ffmpeg|ffprobe/,
  "the example has a cast or runs a tool",
);

const make = (args: string) => execa("ffmpeg", ["-v", "error", "-y", ...args.split(" ")], { cwd });
await make("-f lavfi -i testsrc2=s=640x360:d=6 -f lavfi -i sine=d=6 -c:v mpeg4 -q:v 4 lesson.mkv");
await make("-f lavfi -i color=s=32x32:r=1:d=2400 -c:v mpeg4 long.mkv");
writeFileSync(join(cwd, "lesson.srt"), "1\r\n00:00:00,000 --> 00:00:06,000\r\nWelcome to the course\r\n");
mkdirSync(join(cwd, "media"), { recursive: true });

const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const env = cleanEnv({
  PORT: String(port),
  FFLEET_PORT: "0",
  FFLEET_DATA: join(cwd, "data"),
  FFLEET_MIN_FREE: "0",
  FFLEET_WEBHOOK_URL: `${url}/webhooks`,
  FFLEET_WEBHOOK_SECRET: `whsec_${btoa("a secret for this run only")}`,
});
const run = (...args: string[]) =>
  execa("node", args, { cwd, env, extendEnv: false, reject: false, stderr: "inherit" });
const ffleet = (...args: string[]) => run("node_modules/ffleet/dist/cli.js", ...args, "--json");
const processes = [ffleet("up", "--root", "media=media"), run("dist/main.js")];
try {
  await until(async () => (await ffleet("workers")).stdout.includes('"ready"'));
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
  console.log("the example plays an upload, with captions and scrub previews");
} finally {
  await closeChromium();
  for (const each of processes) each.kill();
  await Promise.all(processes);
}
