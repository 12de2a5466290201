import type { TestContext } from "vitest";
import { sharedPage } from "./page.ts";

/** Runs in the page. It is text because the tests are compiled without the browser's types. */
const script = `
  async function openPlayer(url) {
    const video = document.body.appendChild(document.createElement("video"));
    // Every frame is still decoded, but little is drawn.
    video.width = 16;
    const { promise: failure, reject: fail } = Promise.withResolvers();
    video.onerror = () => fail(new Error(video.error.message));
    const event = (name) => Promise.race([failure, new Promise((resolve) => video.addEventListener(name, resolve, { once: true }))]);
    const hls = url.endsWith(".m3u8") ? new Hls() : undefined;
    if (hls) {
      hls.on(Hls.Events.ERROR, (_, { fatal, details }) => fatal && fail(new Error(details)));
      hls.loadSource(url);
      hls.attachMedia(video);
    } else {
      // The server answers no ranges, without which a file cannot be sought in.
      video.src = URL.createObjectURL(await (await fetch(url)).blob());
    }
    await event("loadeddata");
    return {
      startedAt: video.currentTime,
      async seek(time) {
        video.currentTime = time;
        await event("seeked");
        return video.currentTime;
      },
      async playToEnd() {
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
      },
      close() {
        hls?.destroy();
        video.removeAttribute("src");
        video.load();
        video.remove();
      },
    };
  }
`;

const show = sharedPage(
  `<body><script src="/lib/hls.js/dist/hls.min.js"></script><script>${script}</script>`,
);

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
  const { page, url } = await show(context, path);
  const player = await page.evaluateHandle(`openPlayer(${JSON.stringify(url)})`);
  context.onTestFinished(() => player.evaluate((own) => own.close()));
  return {
    startedAt: await player.evaluate<number>((own) => own.startedAt),
    seek: (time: number) => player.evaluate<number, number>((own, to) => own.seek(to), time),
    playToEnd: () => player.evaluate<Played>((own) => own.playToEnd()),
  };
}

export async function play(context: TestContext, path: string): Promise<Played> {
  return (await openPlayer(context, path)).playToEnd();
}
