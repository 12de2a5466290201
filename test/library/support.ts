import { linkSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { Library } from "@ffleet/library";
import { execa } from "execa";
import { afterAll, expect, onTestFinished } from "vitest";
import { madeOnce } from "../support/made-once.ts";
import type { Rig } from "../support/rig.ts";
import { useFleet } from "../support/use-rig.ts";

const scratch = mkdtempSync(join(tmpdir(), "ff-library-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const h264 = "-c:v libx264 -preset ultrafast";

const recipes = {
  playable: `-t 1 ${h264} -c:a aac -f mp4`,
  remux: `-t 1 ${h264} -c:a ac3 -f matroska`,
  transcode: "-t 1 -c:v mpeg4 -c:a ac3 -f matroska",
  large: "-t 1 -c:v mpeg4 -q:v 1 -g 1 -c:a ac3 -f matroska",
  long: "-t 12 -r 10 -c:v mpeg4 -q:v 4 -c:a ac3 -f matroska",
};

const made = new Map();

async function make(kind: keyof typeof recipes) {
  const args = `-v error -nostdin -f lavfi -i testsrc2=s=320x180 -f lavfi -i sine=r=48000 ${recipes[kind]}`;
  const path = join(scratch, kind);
  return readFileSync(await madeOnce(args, path, () => execa("ffmpeg", [...args.split(" "), path])));
}

let libraries = 0;

/** A library, and ways to fill its folder and to see its queue. Without a `shared` rig, its fleet is new and has no worker. */
export async function useLibrary(shared?: Rig) {
  const rig = shared ?? (await useFleet());
  const home = shared ? `library${++libraries}` : "";
  const [folder, out] = [rig.path(home, "videos"), rig.path(home, "converted")];
  const errors = [];
  const library = new Library({ fleet: rig.fleet, out, onError: (error) => errors.push(error) });
  onTestFinished(async () => {
    await library.close();
    expect.soft(errors).toEqual([]);
  });

  let files = 0;
  /** Each has a time of its own, long past. */
  async function add(name: string, kind: keyof typeof recipes = "transcode", day = "2020-06-01") {
    if (!made.has(kind)) made.set(kind, make(kind));
    const path = rig.write(join(home, "videos", name), await made.get(kind));
    const time = new Date(Date.parse(day) + ++files * 1000);
    utimesSync(path, time, time);
    return path;
  }

  /** Hard links of one file, which a scan probes only once. */
  async function addAll([first, ...others]: string[], kind?: keyof typeof recipes) {
    const path = await add(first, kind);
    for (const name of others) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      linkSync(path, join(folder, name));
    }
  }

  /** The priority of each file's unfinished job, by its name. */
  async function tiers() {
    const jobs = (await rig.fleet.jobs()).filter(({ finishedAt }) => !finishedAt);
    return Object.fromEntries(jobs.map(({ input, priority }) => [basename(input, ".mkv"), priority]));
  }

  /** A worker whose streams are read at their own pace, so that a test can act while one is made. */
  function pacedWorker(env = {}) {
    const script = `#!/bin/sh\ncase "$*" in *"-f hls"*) exec ffmpeg -readrate 3 "$@";; esac\nexec ffmpeg "$@"\n`;
    return rig.worker({ FFMPEG_PATH: rig.write("tools/ffmpeg", script, 0o755), ...env });
  }

  async function drained() {
    for await (const _ of rig.fleet.updates((await rig.fleet.jobs()).map(({ id }) => id)));
  }

  return { rig, library, folder, out, add, addAll, tiers, pacedWorker, drained };
}
