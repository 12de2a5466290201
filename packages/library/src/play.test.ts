import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { firstSegment } from "./play.ts";

test("a viewer whose stream has failed gets the MP4 that the job has made, or else its error", async (context) => {
  const out = mkdtempSync(join(tmpdir(), "ff-play-"));
  context.onTestFinished(() => rmSync(out, { recursive: true }));
  const failed = {
    state: "failed",
    preset: "hls",
    error: { code: "VERIFY_FAILED", message: "stream: wrong" },
  };
  const play = () => firstSegment({ out }, { id: "a", output: "a.mp4" }, { updates: () => [failed] }, {});
  await expect(play()).rejects.toMatchObject(failed.error);
  writeFileSync(join(out, "a.mp4"), "");
  expect(await play()).toEqual({ id: "a", type: "mp4", path: join(out, "a.mp4") });
});
