import { linkSync, mkdirSync } from "node:fs";
import { Library } from "@ffleet/library";
import { closeChromium, useChromium } from "../support/chromium.ts";
import { cores } from "../support/machine.ts";
import { startServer, token } from "../support/server.ts";
import { ffmpeg, makeVideo } from "./media.ts";

/** An urgent job preempts for four cores at most. */
export const budget = Math.min(cores, 4);

/** A library of copies of one unconverted film, which is ten seconds over and over, and Chromium logged in to its page. */
export async function openViewer(rig, { seconds, size, copies }) {
  await rig.redis.start();
  const piece = await makeVideo(rig.path("piece.mkv"), 10, size);
  const [film, folder, out] = ["film.mkv", "videos", "converted"].map((name) => rig.path(name));
  await ffmpeg(["-stream_loop", String(seconds / 10 - 1), "-i", piece, "-c", "copy"], film);
  mkdirSync(folder);
  for (let n = 0; n < copies; n++) linkSync(film, `${folder}/Show${n}.S01E01.mkv`);
  const library = new Library({ fleet: rig.fleet, out });
  rig.defer(() => library.close());
  await library.scan(folder);

  const server = await startServer(rig, { FFLEET_LIBRARY: out });
  const browser = await useChromium({
    skip(why) {
      throw new Error(why);
    },
  });
  rig.defer(closeChromium);
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(`${server.url}/?token=${token}`);
  const video = page.locator("video");

  /** The seconds until the picture moves from there. */
  const seek = (time) =>
    video.evaluate(async (element, time) => {
      const began = performance.now();
      element.currentTime = time;
      await new Promise((resolve) => element.addEventListener("seeking", resolve));
      const from = element.currentTime;
      // A benchmark may have stopped its loading.
      const { api } = element.getRootNode().host;
      if (!api.loadingEnabled) api.startLoad(from);
      void element.play();
      while (element.currentTime <= from || element.seeking)
        await new Promise((resolve) => setTimeout(resolve, 10));
      return (performance.now() - began) / 1000;
    }, time);

  async function watch(id) {
    await page.goto("about:blank");
    await page.goto(`${server.url}/library#watch=${id}`);
    await page.waitForFunction(() => document.querySelector("hls-video")?.currentTime > 0);
  }

  return { film, out, library, server, page, video, seek, watch, items: (await library.list()).items };
}
