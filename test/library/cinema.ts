import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { Library } from "@ffleet/library";
import { execa } from "execa";
import { expect } from "vitest";
import { madeOnce } from "../support/made-once.ts";
import { Rig } from "../support/rig.ts";
import { startServer } from "../support/server.ts";

export const cue = (text, from = "00:00:00", to = "00:00:09") => `1\n${from},000 --> ${to},000\n${text}\n`;

export const ffmpeg = (args, ...rest) =>
  execa("ffmpeg", ["-v", "error", "-nostdin", "-y", ...args.split(" "), ...rest]);

/** A picture that must be encoded. */
export const mpeg4 = "-c:v mpeg4 -bf 2 -g 130 -c:a ac3 -c:s srt";

/** Sound that an MP4 can copy, as encoding minutes of it would be most of a test's work. */
export const aac = "-c:a aac -aac_coder fast -b:a 32k";

/** One fleet, library and server for a whole file of tests. Only urgent work runs, until the fleet is resumed. */
export async function openCinema() {
  const rig = new Rig();
  await rig.redis.start();
  const [folder, out] = [rig.path("videos"), rig.path("converted")];
  mkdirSync(folder);
  const library = new Library({ fleet: rig.fleet, out });
  rig.defer(() => library.close());
  const hold = async () => {
    for (const priority of ["high", "normal", "low", "background"])
      await rig.fleet.pause({ priority, now: true });
  };
  await hold();
  // Such small pictures would all be encoded before a test could act.
  const paced = `#!/bin/sh\ncase "$*" in *Long*segments.mp4*) exec ffmpeg -readrate 20 "$@";; esac\nexec ffmpeg "$@"\n`;
  const startWorker = () =>
    rig.worker({ FFLEET_SHUTDOWN_GRACE: "0", FFMPEG_PATH: rig.write("tools/ffmpeg", paced, 0o755) });
  const [server, worker] = await Promise.all([startServer(rig, { FFLEET_LIBRARY: out }), startWorker()]);

  const cinema = {
    rig,
    library,
    folder,
    out,
    server,
    worker,
    hold,
    startWorker,
    scan: () => library.scan(folder),
    item: async (search) => (await library.list({ search, broken: true })).items[0],

    /** English is a tone of 440 Hz and French one of 880 Hz. Its own subtitles are in German. */
    async film(name, seconds, coding, { isBilingual = true, rate = "24000/1001" } = {}) {
      const path = join(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      const text = rig.write("cues.srt", `${cue("Hallo")}\n${cue("Ende", "00:01:28", "00:01:39")}`);
      const sources = `-f lavfi -i testsrc2=s=160x90:r=${rate} -f lavfi -i sine=440:r=48000 -f lavfi -i sine=880:r=48000 -i ${text}`;
      const tracks = isBilingual
        ? "-map 0 -map 1 -map 2 -map 3 -metadata:s:a:0 language=eng -metadata:s:a:1 language=fre -metadata:s:s:0 language=ger"
        : "-map 0 -map 1";
      const rest = `${tracks} -t ${seconds} ${coding}`;
      await madeOnce(`film ${rate} ${rest} ${extname(name)}`, path, () => ffmpeg(`${sources} ${rest}`, path));
      // A scan gives a file that is new a moment to grow.
      utimesSync(path, 1e9, 1e9);
      return path;
    },

    async restartServer() {
      await cinema.server.kill();
      cinema.server = await startServer(rig, { FFLEET_LIBRARY: out, FFLEET_PORT: new URL(server.url).port });
    },

    /** Presses Play, and returns the answer with a way to read its stream. */
    async play(id, fields = {}) {
      const { status, body } = await cinema.server.post("/v1/library/play", { id, ...fields });
      expect(status, JSON.stringify(body)).toBe(200);
      const send = (name, init?) => cinema.server.send(body.streamUrl.replace("index.m3u8", name), init);
      async function bytes(name) {
        const response = await send(name);
        const content = Buffer.from(await response.arrayBuffer());
        expect(response.status, `${name}: ${String(content.subarray(0, 300))}`).toBe(200);
        return content;
      }
      const text = async (name) => String(await bytes(name));
      /** A file of a rendition's header and these segments, or all of them. */
      async function save(rendition, numbers?) {
        const all = (await text(`${rendition}.m3u8`)).match(/^.*\.m4s$/gm);
        const names = [`${rendition}-init.mp4`, ...(numbers?.map((n) => all[n]) ?? all)];
        const pieces = [];
        for (const name of names) pieces.push(await bytes(name));
        return rig.write(`saved/${id}-${rendition}.mp4`, Buffer.concat(pieces));
      }
      /** A folder with every file that the playlists name. The master is the one that a player got first. */
      async function download() {
        const names = ["index.m3u8"];
        for (const name of names) {
          const content = await bytes(name);
          rig.write(`saved/${id}/${name}`, content);
          if (name.endsWith(".m3u8")) names.push(...String(content).match(/[\w-]+\.(m3u8|mp4|m4s|vtt)/g));
        }
        return rig.path(`saved/${id}`);
      }
      return { ...body, send, bytes, text, save, download };
    },

    segmentFiles: () =>
      readdirSync(out, { recursive: true, encoding: "utf8" })
        .filter((path) => /chunks-.*\.m4s$/.test(path))
        .map((path) => join(out, path)),
  };
  return cinema;
}
