import { mkdtempSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Library } from "@ffleet/library";
import { execa } from "execa";
import { afterAll, expect } from "vitest";
import { madeOnce } from "../support/made-once.ts";
import { useFleet } from "../support/use-rig.ts";

const scratch = mkdtempSync(join(tmpdir(), "ff-library-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const h264 = "-c:v libx264 -preset ultrafast";

const recipes = {
  playable: `-t 1 ${h264} -c:a aac -f mp4`,
  remux: `-t 1 ${h264} -c:a ac3 -f matroska`,
  transcode: "-t 1 -c:v mpeg4 -c:a ac3 -f matroska",
  long: "-t 12 -c:v mpeg4 -q:v 4 -c:a ac3 -f matroska",
};

const made = new Map();

async function make(kind: keyof typeof recipes) {
  const args = `-v error -nostdin -f lavfi -i testsrc2=s=320x180 -f lavfi -i sine=r=48000 ${recipes[kind]}`;
  const path = join(scratch, kind);
  return readFileSync(await madeOnce(args, path, () => execa("ffmpeg", [...args.split(" "), path])));
}

/** A fleet without a worker yet, a library, and ways to fill its folder and to see its queue. */
export async function useLibrary() {
  const rig = await useFleet();
  const [folder, out] = [rig.path("videos"), rig.path("converted")];
  const errors = [];
  const library = new Library({ fleet: rig.fleet, out, onError: (error) => errors.push(error) });
  rig.defer(async () => {
    await library.close();
    expect.soft(errors).toEqual([]);
  });

  let files = 0;
  /** Each has a time of its own, long past. */
  async function add(name: string, kind: keyof typeof recipes = "transcode", day = "2020-06-01") {
    if (!made.has(kind)) made.set(kind, make(kind));
    const path = rig.write(join("videos", name), await made.get(kind));
    const time = new Date(Date.parse(day) + ++files * 1000);
    utimesSync(path, time, time);
    return path;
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

  return { rig, library, folder, out, add, tiers, pacedWorker, drained };
}
