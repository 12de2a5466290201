import { expect, test } from "vitest";
import { locationsRead, recipesOf, takeSignatures, toSpec } from "./index.ts";

const request = (edit, more = {}) => ({ input: "/a.mov", output: "/b.mp4", preset: "web", edit, ...more });
const ranges = (...pairs) => pairs.map(([start, end]) => ({ start, end }));

test.for([
  [{ keep: ranges([2, 1]) }, "edit.keep.0.end: expected a time after its start at 2 s, got 1 s"],
  [{ keep: ranges([0, 5], [4, 6]) }, "edit.keep.1.start: expected a time from 5 s on, where keep.0 ends"],
  [{ keep: ranges([5, 6], [1, 2]) }, "edit.keep.1.start: expected a time from 6 s on"],
  [
    { remove: ranges([4, 6], [0, 5]) },
    "edit.remove.0.start: expected a time from 5 s on, where remove.1 ends",
  ],
  [{ remove: ranges([-1, 2]) }, "edit.remove.0.start: expected a duration"],
  [{ keep: [] }, "edit.keep: expected at least one range"],
  [{ keep: ranges([0, 1]), remove: [] }, "edit.remove: expected keep or remove, got both"],
  [{ keep: Array(1001).fill({ start: 0, end: 1 }) }, "edit.keep: expected at most 1000 ranges"],
  [{ intro: "intro.mp4" }, "edit.intro: expected an absolute path"],
  [{ mix: "all" }, "edit.mix: expected a list"],
  [{ cut: [] }, 'edit: unknown name "cut"'],
])("a bad edit is refused with its field: %j", ([edit, message]) => {
  expect(() => toSpec(request(edit))).toThrow(message);
});

test("an option that takes the picture as it is refuses an edit", () => {
  const spec = toSpec(request({ keep: ranges([0, 1]) }, { options: { seekable: true } }));
  expect(() => recipesOf(spec)).toThrow("edit: expected none, as the option seekable does not take one");
});

test("an edit's files are among those that a job reads, and their signatures are kept apart", () => {
  const edit = {
    intro: "https://cdn.example/i.mp4?secret",
    insert: [{ at: 1, file: "/ad.mp4" }],
    mix: ["/m.wav"],
  };
  const outputs = { a: { preset: "web", output: "/a.mp4" } };
  const signed = { input: "/a.mov", edit, outputs };
  expect(locationsRead(toSpec(signed))).toEqual(["/a.mov", "https://cdn.example/i.mp4", "/ad.mp4", "/m.wav"]);
  expect(takeSignatures(signed).signatures).toEqual({ "https://cdn.example/i.mp4": "?secret" });
  expect(locationsRead(toSpec(request({ mix: "tracks" })))).toEqual(["/a.mov"]);
});
