import { homedir } from "node:os";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toLocation } from "./locations.ts";
import { nameOutputs } from "./output-names.ts";
import { parseSets } from "./set-options.ts";

const inFolder = (...names) => names.map((relative) => ({ input: `/in/${relative}`, relative }));
const made = (outputs) => async (output, input) =>
  outputs[output] ? (input === `/in/${outputs[output]}` ? "own" : "other") : "none";

test.each([
  ["the extension is swapped", ["a.wav", "s1/b.c.flac", "noext"], {}, ["a.m4a", "s1/b.c.m4a", "noext.m4a"]],
  ["inputs that collide keep theirs", ["a.wav", "a.flac"], {}, ["a.wav.m4a", "a.flac.m4a"]],
  ["but not one that has the output", ["a.wav", "a.flac"], { "a.m4a": "a.wav" }, ["a.m4a", "a.flac.m4a"]],
  ["an earlier batch's output counts", ["a.flac"], { "a.m4a": "a.wav" }, ["a.flac.m4a"]],
  ["an input keeps its longer name", ["a.flac"], { "a.flac.m4a": "a.flac" }, ["a.flac.m4a"]],
])("%s", async (_, names, outputs, expected) => {
  expect(await nameOutputs(inFolder(...names), () => "m4a", made(outputs))).toEqual(expected);
});

test("files of one name from different folders keep those folders", async () => {
  const files = ["/x/s1/ep.wav", "/x/s2/ep.wav"].map((input) => ({ input, relative: "ep.wav" }));
  expect(await nameOutputs(files, () => "m4a", made({}))).toEqual(["s1/ep.m4a", "s2/ep.m4a"]);
});

test("different inputs never share an output, and no name is over 255 bytes", async () => {
  const name = fc
    .tuple(
      fc.constantFrom("a", "b", "é".repeat(122)),
      fc.array(fc.constantFrom(".ts", ".wav", ".m4a"), { maxLength: 2 }),
    )
    .map(([stem, extensions]) => stem + extensions.join(""));
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(name), async (names) => {
      const outputs = await nameOutputs(inFolder(...names), () => "m4a", made({}));
      expect(new Set(outputs).size).toBe(names.length);
      for (const output of outputs) expect(Buffer.byteLength(output)).toBeLessThanOrEqual(255);
    }),
  );
});

test("an argument may begin with ~, and may not be empty", () => {
  expect(["~/a/", "./~", "~a"].map(toLocation)).toEqual([
    `${homedir()}/a`,
    `${process.cwd()}/~`,
    `${process.cwd()}/~a`,
  ]);
  expect(() => toLocation("")).toThrow("expected a path");
});

test("--set reads each value as its option's type", () => {
  const sets = [
    "loudness=-19",
    "dualMono=true",
    "bitrate=96k",
    "tags.title=1984",
    "tags.artist=a=b, c",
    "sampleRate=44100",
  ];
  expect(parseSets("podcast", sets)).toEqual({
    loudness: -19,
    dualMono: true,
    bitrate: "96k",
    tags: { title: "1984", artist: "a=b, c" },
    sampleRate: 44100,
  });
  expect([parseSets("hls", ["heights=720,360"]), parseSets("hls", ["heights=720"])]).toEqual([
    { heights: [720, 360] },
    { heights: [720] },
  ]);
  const nested = ["watermark.size=0.2", "watermark.image=logo.png", 'subtitles=[{"file":"a.srt"}]'];
  expect(parseSets("web", [...nested, "subtitles.1.label=1984", "subtitles.1.file=b.srt"])).toEqual({
    watermark: { size: 0.2, image: "logo.png" },
    subtitles: [{ file: "a.srt" }, { label: "1984", file: "b.srt" }],
  });
  expect(() => parseSets("web", ["crf"])).toThrow("expected option=value");
});
