import { basename, dirname } from "node:path";
import type { TestContext } from "vitest";
import { openPage } from "./page.ts";

/** Runs in the page. It is text because the tests are compiled without the browser's types. */
const script = `
  const video = document.querySelector("video");
  let hls;
  const failure = new Promise((_, reject) => {
    window.fail = reject;
    video.onerror = () => reject(new Error(video.error.message));
  });
  const event = (name) => Promise.race([failure, new Promise((resolve) => video.addEventListener(name, resolve, { once: true }))]);
  async function start(name) {
    if (name.endsWith(".m3u8")) {
      hls = new Hls();
      hls.on(Hls.Events.ERROR, (_, { fatal, details }) => fatal && fail(new Error(details)));
      hls.loadSource(name);
      hls.attachMedia(video);
    } else {
      // The server answers no ranges, without which a file cannot be sought in.
      video.src = URL.createObjectURL(await (await fetch(name)).blob());
    }
    await event("loadeddata");
    return video.currentTime;
  }
  async function seek(time) {
    video.currentTime = time;
    await event("seeked");
    return video.currentTime;
  }
  async function finish() {
    video.playbackRate = 4;
    await Promise.all([event("ended"), video.play()]);
    return {
      width: video.videoWidth,
      height: video.videoHeight,
      seconds: video.currentTime,
      hasSound: video.webkitAudioDecodedByteCount > 0,
      levels: hls?.levels.length,
      audioTracks: hls?.audioTracks.map(({ lang }) => lang),
      subtitleTracks: hls?.subtitleTracks.map(({ lang }) => lang),
    };
  }
`;

interface Played {
  width: number;
  height: number;
  seconds: number;
  hasSound: boolean;
  levels?: number;
  audioTracks?: string[];
  subtitleTracks?: string[];
}

/** Opens a file or a playlist in Chromium, and resolves when its first frame is there. */
export async function openPlayer(context: TestContext, path: string) {
  const html = `<video></video><script src="/lib/hls.js/dist/hls.min.js"></script><script>${script}</script>`;
  const page = await openPage(context, html, { media: dirname(path) });
  return {
    startedAt: await page.evaluate<number>(`start(${JSON.stringify(`/media/${basename(path)}`)})`),
    seek: (time: number) => page.evaluate<number>(`seek(${time})`),
    playToEnd: () => page.evaluate<Played>("finish()"),
  };
}

export async function play(context: TestContext, path: string): Promise<Played> {
  return (await openPlayer(context, path)).playToEnd();
}
