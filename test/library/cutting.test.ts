import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { Library } from "@ffleet/library";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { useLibrary } from "./support.ts";

test("viewers share four processes, and nothing is cut for those who have gone", async (context) => {
  const { rig, library: scanner, folder, out, addAll } = await useLibrary();
  await addAll(
    Array.from({ length: 6 }, (_, n) => `Film ${n}.mp4`),
    "playable",
  );
  const sources = "-f lavfi -i color=s=32x32:r=1 -f lavfi -i anullsrc=r=8000:cl=mono";
  const args = `-v error ${sources} -t 200 -c:v libx264 -g 5 -c:a aac`;
  await execa("ffmpeg", [...args.split(" "), rig.path("videos/Long.mp4")]);
  await execa("touch", ["-d", "2020-01-01", rig.path("videos/Long.mp4")]);
  await scanner.scan(folder);

  // Each tool notes its start and its end, and stands still while the gate is there.
  const [log, gate] = [rig.write("tools/log", ""), rig.path("tools/gate")];
  context.onTestFinished(() => void vi.unstubAllEnvs());
  for (const tool of ["ffmpeg", "ffprobe"]) {
    const script = `#!/bin/sh
case "$*" in *videos/*) ;; *) exec ${tool} "$@";; esac
echo + >> ${log}; [ -e ${gate} ] && exec sleep 100
${tool} "$@"; echo - >> ${log}`;
    vi.stubEnv(`${tool.toUpperCase()}_PATH`, rig.write(`tools/${tool}`, script, 0o755));
  }
  const library = new Library({ fleet: rig.fleet, out });
  rig.defer(() => library.close());
  const marks = () => readFileSync(log, "utf8").match(/[+-]/g) ?? [];

  const { items } = await library.list();
  const views = await Promise.all(items.map(({ id }) => library.view(id, { viewer: id })));
  let running = 0;
  expect(Math.max(...marks().map((mark) => (running += mark === "+" ? 1 : -1)))).toBeLessThanOrEqual(4);

  const { stream } = views[items.findIndex(({ title }) => title === "Long")];
  const segment = (n, signal?) => library.streamFile(stream, `audio1-${n}.m4s`, { signal });
  for (const path of [log, gate]) writeFileSync(path, "");
  const left = new AbortController();
  const abandoned = Array.from({ length: 30 }, (_, n) => segment(n, left.signal).catch(({ name }) => name));
  await expect.poll(marks).toHaveLength(4);
  rmSync(gate);
  left.abort();
  expect(new Set(await Promise.all(abandoned))).toEqual(new Set(["AbortError"]));
  expect(readFileSync(await segment(2)).length).toBeGreaterThan(100);
  expect(marks().join("")).toBe("+++++-");
});
