import { expect, test } from "vitest";
import { dueJobs } from "./due-jobs.ts";
import { tierOf } from "./tiers.ts";

const verdict = { need: "transcode", seconds: 60 };
const entry = { id: "a", output: "a.mp4", name: { kind: "movie", series: null }, verdict, options: {} };
const running = { state: "running", priority: "urgent", startedAt: "2020" };
const convert = { ...running, id: "convert", preset: "web", options: { seekable: true } };
const streaming = { ...running, id: "played", preset: "hls" };
const streamed = { ...streaming, results: { stream: {} } };
// In earlier releases, `play` queued a stream alone, and the MP4 as a job that came after it.
const finish = { id: "finish", state: "waiting", preset: "web" };

test.each([
  ["nobody has played", { job: convert }, false, ["convert"]],
  ["is played", { job: convert, played: [streaming] }, false, ["played"]],
  ["is also watched on the page", { job: convert, played: [streaming] }, true, ["played", "convert"]],
  ["is then opened on the page", { played: [streaming] }, true, ["played", "new"]],
  ["has its whole stream", { job: convert, played: [streamed] }, true, ["played"]],
  ["has an MP4 before its stream", { hasOutput: true, played: [streaming] }, true, ["played"]],
  ["has lost what was played", { job: { ...convert, state: "cancelled" } }, false, ["new"]],
  ["has failed", { job: { ...convert, state: "failed" } }, false, []],
  ["an earlier release has played", { played: [streaming, finish] }, false, ["played", "finish"]],
])("the jobs of a file that %s", (_, state, isWatched, ids) => {
  const due = dueJobs({ entry, hasOutput: false, played: [], ...state }, isWatched);
  expect(due.map(({ job }) => job?.id ?? "new")).toEqual(ids);
});

test("a played file is urgent until its stream is complete or its viewer moves on", () => {
  const tier = (job, playing) => tierOf({ entry, job }, undefined, { viewers: [{ playing }], needs: [] });
  expect([tier(streaming, "a"), tier(streamed, "a"), tier(streaming, "b")]).toEqual([
    "urgent",
    "high",
    "normal",
  ]);
});
