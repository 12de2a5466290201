import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { execa } from "execa";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { closeChromium, useChromium } from "../support/chromium.ts";
import { token } from "../support/server.ts";
import { aac, cue, mpeg4, openCinema } from "./cinema.ts";

let cinema;
let page;
beforeAll(async () => {
  cinema = await openCinema();
});
afterAll(async () => {
  await closeChromium();
  await cinema.rig.close();
});

// Or its video would play on, and be encoded, through the start of the next test.
afterEach(() => page?.evaluate(() => void (location.hash = "")));

const playable = `-c:v libx264 -preset ultrafast -g 10 ${aac} -c:s mov_text`;

// Chromium draws without a GPU here, and each frame and each question to the page costs CPU time.
const rate = 5;
const poll = (read) => expect.poll(read, { interval: 150 });
function animateSlowly() {
  window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 200);
  window.cancelAnimationFrame = (timer) => clearTimeout(timer);
}

/** The file's one tab, as wide as a phone. */
async function visit(context, address = "") {
  if (!page) {
    page = await (await useChromium(context)).newPage({
      viewport: { width: 390, height: 780 },
      hasTouch: true,
    });
    page.setDefaultTimeout(60_000);
    await page.addInitScript(animateSlowly);
    await page.goto(`${cinema.server.url}/?token=${token}`);
  }
  await page.goto(`${cinema.server.url}/library#${address}`);
}

const video = (read, argument?) => page.locator("video").evaluate(read, argument);
const time = () => video(({ currentTime }) => currentTime);
const seek = (seconds) => video((element, seconds) => void (element.currentTime = seconds), seconds);
const card = (name) => page.getByRole("link", { name });
const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

const shownCues = () =>
  video(({ textTracks }) =>
    Array.from(textTracks).flatMap((track) =>
      track.mode === "showing" ? Array.from(track.activeCues ?? [], ({ text }) => text) : [],
    ),
  );

/** The language that is heard, by its tone. */
const heard = () =>
  video((element) => {
    if (!element.analyser) {
      const sound = new AudioContext();
      element.analyser = sound.createAnalyser();
      sound.createMediaElementSource(element).connect(element.analyser).connect(sound.destination);
    }
    const levels = new Float32Array(element.analyser.frequencyBinCount);
    element.analyser.getFloatFrequencyData(levels);
    const hertz =
      (levels.indexOf(Math.max(...levels)) * element.analyser.context.sampleRate) / 2 / levels.length;
    return { 1: "English", 2: "French" }[Math.round(hertz / 440)];
  });

async function choose(button, name) {
  await page.locator("media-controller").hover();
  await page.locator(button).click();
  await page.getByRole("menuitemradio", { name }).click();
}

test("an empty library says how to fill it", async (context) => {
  await visit(context);
  await page.getByText("ffleet library scan").waitFor();
});

test("an unconverted episode is sought, and keeps its place over a click, a restart and a reload", async (context) => {
  await cinema.film("<b>Night & Day/Season 1/01 Long.mkv", 120, `${mpeg4} ${aac}`);
  await cinema.film("<b>Night & Day/Season 1/02.mp4", 12, playable, { rate });
  await cinema.film("Pokémon (1998).mp4", 12, playable, { isBilingual: false, rate });
  for (const stem of ["<b>Night & Day/Season 1/01 Long", "<b>Night & Day/Season 1/02", "Pokémon (1998)"]) {
    cinema.rig.write(`videos/${stem}.srt`, cue("Hello"));
    cinema.rig.write(
      `videos/${stem}.fr.srt`,
      `${cue("Bonjour")}\n${cue("Damaged", "00:0x")}\n${cue("Au revoir", "00:01:30", "00:01:50")}`,
    );
  }
  await cinema.scan();
  await visit(context);
  await card("Night & Day").press("Enter");
  expect(await card("S01E01").innerText()).toMatch(/2 min\s+Not ready yet/);
  await poll(() =>
    card("S01E01")
      .locator("img")
      .evaluate(({ naturalWidth }) => naturalWidth),
  ).toBe(160);
  await page.route("**/play", (route) => route.abort(), { times: 1 });
  await card("S01E01").press("Enter");
  await poll(time).toBeGreaterThan(0);
  expect(await video(({ duration }) => duration)).toBeCloseTo(120, 0);

  const asked = page.waitForRequest(/90p-4\d\.m4s/);
  await seek(89.8);
  expect((await asked).url()).toContain("90p-45.m4s");
  await poll(time).toBeGreaterThan(90.2);
  await card("S01E01").click();
  await cinema.restartServer();
  expect(await time()).toBeGreaterThan(90);
  await seek(50);
  await poll(time).toBeGreaterThan(50.2);
  await page.reload();
  await poll(time).toBeGreaterThan(50.2);
  expect([await time(), await overflow()]).toEqual([expect.closeTo(55, -1), 0]);
});

test("languages and subtitles are chosen on a stream, and stay for an original and an MP4", async (context) => {
  await visit(context, `watch=${(await cinema.item("s01e01")).id}`);
  await seek(88);
  await poll(heard).toBe("English");
  await choose("media-audio-track-menu-button", "French");
  await choose("media-captions-menu-button", "German");
  await poll(heard).toBe("French");
  await seek(89);
  await poll(shownCues).toEqual(["Ende"]);
  await choose("media-captions-menu-button", "French");
  await poll(shownCues).toEqual(["Au revoir"]);

  await seek(119.5);
  await page.getByText(/Up next: .*Night & Day S01E02/).waitFor();
  await card("Next episode").click();
  await poll(shownCues).toEqual(["Bonjour"]);
  await poll(heard).toBe("French");

  await page.getByRole("searchbox").fill("pokemon ");
  await card("Pokémon (1998)").click();
  await poll(() => video(({ src }) => src)).toContain("/file");
  await poll(shownCues).toEqual(["Bonjour"]);

  await video((element) => element.pause());
  await cinema.rig.fleet.resume();
  await cinema.library.converted((await cinema.item("s01e01")).id);
  await page.getByRole("searchbox").fill("night day");
  await card(/S01E01.*Ready.*Watched/).click();
  await poll(() => video(({ duration }) => duration)).toBeGreaterThan(100);
  await poll(shownCues).toEqual(["Bonjour"]);
  await poll(heard).toBe("French");
});

test("a tap on the middle of each entry of a menu chooses it, and seeks nowhere", async (context) => {
  await visit(context, `watch=${(await cinema.item("s01e01")).id}`);
  await poll(time).toBeGreaterThan(0);
  await video((element) => element.pause());
  const before = await time();
  const menus = {
    "media-audio-track-menu": ["English", "French"],
    "media-captions-menu": ["Off", "Subtitles", "German", "French"],
  };
  for (const [menu, names] of Object.entries(menus)) {
    const entries = page.locator(menu).getByRole("menuitemradio", { includeHidden: true });
    expect(await entries.count()).toBe(names.length);
    for (const name of names) {
      await page.locator(`${menu}-button`).tap();
      const entry = entries.filter({ hasText: name });
      await entry.scrollIntoViewIfNeeded();
      const { x, y, width, height } = await entry.boundingBox();
      await page.touchscreen.tap(x + width / 2, y + height / 2);
      expect([name, await time()]).toEqual([name, before]);
      await poll(() => entry.getAttribute("aria-checked")).toBe("true");
      await entry.waitFor({ state: "hidden" });
    }
  }
});

test("the next episode is offered in full screen and on the shelf, and loads only the remembered language", async (context) => {
  await cinema.film("Harbour.S01E01.mp4", 3, playable, { rate });
  const path = await cinema.film("Harbour.S01E02.Low.Tide.mp4", 30, playable, { rate });
  await cinema.scan();
  const sounds = [];
  page.on("request", (request) => sounds.push(...(/audio\d(?=-\w+\.m)/.exec(request.url()) ?? [])));
  await visit(context, `watch=${(await cinema.item("harbour 1x1")).id}`);
  await page.getByText("Up next: Harbour S01E02").waitFor();
  const shelf = page.getByRole("region", { name: "Carry on watching" });
  await shelf.getByText("Harbour S01E02").waitFor();

  await page.locator("media-fullscreen-button").tap();
  await page.locator("media-controller").getByRole("link", { name: "Next episode" }).tap();
  await poll(() => video(({ duration }) => duration)).toBeGreaterThan(20);
  await poll(time).toBeGreaterThan(0);
  expect(await page.evaluate(() => document.fullscreenElement?.localName)).toBe("media-controller");
  await page.evaluate(() => document.exitFullscreen());
  expect(new Set(sounds)).toEqual(new Set(["audio2"]));

  // The address, the shelf and the place all outlast a new name.
  await video((element) => element.pause());
  await seek(15);
  await card("Close").click();
  const { id } = await cinema.item("low tide");
  renameSync(path, path.replace("Low.Tide", "Ebb"));
  await cinema.scan();
  await shelf.getByText("Ebb").waitFor();
  await visit(context, `watch=${id}`);
  await page.waitForURL(`**/*watch=${(await cinema.item("ebb")).id}`);
  await video((element) => (element.readyState > 0 ? 0 : new Promise((on) => (element.onloadeddata = on))));
  expect(await time()).toBeGreaterThan(14.9);
});

test("a broken file is listed, and one that breaks partway stops with the cause", async (context) => {
  await cinema.hold();
  const notes = cinema.rig.write(`videos/${"Unreadable".repeat(8)}.mkv`, "text");
  const path = await cinema.film("Holed.mkv", 30, mpeg4, { isBilingual: false });
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.fill(1, Math.round(bytes.length * 0.4)));
  await execa("touch", ["-d", "2020-01-01", path, notes]);
  await cinema.scan();
  await visit(context);
  await card(/Unreadable.*Broken.*damaged, or is not a video/).waitFor();
  await card("Holed").click();
  await poll(time).toBeGreaterThan(0);
  await seek(11);
  expect(await page.getByRole("alert").innerText()).toMatch(/cut short|incomplete/);
  expect(await overflow()).toBe(0);
});
