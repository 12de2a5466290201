import { expect, test } from "vitest";
import { encodersNeeded, locationsRead, locationsWritten } from "./needs.ts";
import { recipesOf, toSpec } from "./outputs.ts";

const stream = { preset: "hls", output: "/out/hls" };
const sound = { preset: "audio", output: "/out/a.mp3", options: { cover: "/c.png" } };

test("a job with outputs needs what each of them needs, and has the first one's fields", () => {
  const spec = toSpec({ input: "/a", outputs: { stream, sound } });
  expect(spec).toMatchObject({ ...stream, options: {} });
  expect([locationsRead(spec), locationsWritten(spec), encodersNeeded(spec)]).toEqual([
    ["/a", "/c.png"],
    ["/out/hls", "/out/a.mp3"],
    ["libx264", "aac", "libmp3lame"],
  ]);
});

test.for([
  [{ outputs: {} }, "outputs: expected 1 to 16 outputs, got 0"],
  [{ outputs: { stream }, preset: "web" }, "preset: expected it in each of outputs"],
  [{ outputs: { "a b": stream } }, 'dashes and underscores, got "a b"'],
  [{ outputs: { stream, again: { ...stream, output: "/out/hls/" } } }, "a location of its own"],
  [
    { outputs: { stream, sound: { ...sound, output: "/out/hls/a.mp3" } } },
    "outputs.sound.output: expected a location of its own",
  ],
  [
    { outputs: { stream: { ...stream, output: "/a" } } },
    "outputs.stream.output: expected a location that the job does not also read",
  ],
  [{ outputs: { stream: { ...stream, options: { crf: 99 } } } }, "outputs.stream.options.crf: expected"],
  [{ outputs: { stream: { ...stream, preset: "hsl" } } }, 'outputs.stream: unknown preset "hsl"'],
  [{ outputs: { stream: { ...stream, optinal: true } } }, "did you mean optional?"],
])("%j is refused: %s", ([fields, message]) => {
  expect(() => recipesOf(toSpec({ input: "/a", ...fields }))).toThrow(message);
});
