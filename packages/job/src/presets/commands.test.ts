import { expect, test } from "vitest";
import { locationsRead } from "../needs.ts";
import { recipesOf, toSpec } from "../outputs.ts";
import { advertised, operatorPreset } from "./operator.ts";
import { escapePlaceholders, fillPlaceholders } from "./placeholders.ts";
import { extensionFor } from "./recipe.ts";

const check = (options, fields = {}, presets = []) =>
  recipesOf(toSpec({ preset: "ffmpeg", input: "/a.mp4", output: "/b.webm", options, ...fields }), presets)[0];
const args = ["-i", "{input}", "{output}"];

test("a command makes a file of its output's kind, or a folder", () => {
  expect(extensionFor(check({ args }))).toBe("webm");
  expect(extensionFor(check({ args: ["-i", "{input}", "{output}/%02d.jpg"] }))).toBe("");
});

test.for([
  [{ args: ["-i", "{logo}", "{output}"] }, /unknown placeholder "logo".*Declare it in files/],
  [{ args: ["-i", "{input}", "b.mp4"] }, /options.args: expected {output}/],
  [{ args: ["-progress", "-", ...args] }, /no -progress/],
  [{ args, files: { logo: "logo.png" } }, /options.files.logo: expected an absolute path/],
  ...["../a.png", "/a.png", "output/a.png", "input", "output", "a//b"].map((name) => [
    { args, files: { [name]: "/a.png" } },
    /options.files: expected a relative name/,
  ]),
  [{ args, files: { a: "/a.png" }, texts: { "a.png/b.txt": "" } }, /a relative name of its own.*"a.png"/],
])("%j is refused", ([options, message]) => {
  expect(() => check(options)).toThrow(message);
});

test("a command needs an input only if it names one", () => {
  const request = {
    preset: "ffmpeg",
    output: "/b.wav",
    options: { args: ["{output}"], files: { a: "/a.wav" } },
  };
  expect(locationsRead(toSpec(request))).toEqual(["/a.wav"]);
  expect(() => check({ args }, { input: undefined })).toThrow("input: expected a location");
});

test.for(["{input}", "{{a}}", "{{{a}}}", "%{pts} %{{n}} {\\an8} {a}{b}}"])(
  "%s can be written as text",
  (text) => {
    expect(fillPlaceholders(escapePlaceholders(text), () => "?")).toBe(text);
  },
);

const teaser = {
  name: "teaser",
  extension: "webm",
  args: ["-i", "{logo}", "-vf", "subtitles={cues}", "-crf", "{crf}"],
  files: { logo: "/brand/logo.png", cues: null },
  options: { crf: { type: "integer", max: 51, default: 30 } },
};

test("a producer checks an operator's options without knowing the arguments", () => {
  const known = [advertised(operatorPreset.parse(teaser))];
  const add = (options) => check(options, { preset: "teaser" }, known);
  const files = { cues: "/a.srt" };
  expect(JSON.stringify(known)).not.toMatch(/brand|subtitles/);
  expect(add({ files }).options.operator.values).toEqual({ crf: 30 });
  expect(() => add({})).toThrow("options.files");
  expect(() => add({ files, crf: 52 })).toThrow("options.crf");
  expect(() => add({ files: { ...files, logo: "/own.png" } })).toThrow('unknown name "logo"');
  expect(locationsRead(toSpec({ preset: "teaser", input: "/a", output: "/b", options: { files } }))).toEqual([
    "/a",
    "/a.srt",
  ]);
});

test.for([
  [{ args: ["-crf", "{cfr}"] }, /unknown placeholder/],
  [{ extension: undefined }, /for a file/],
  [{ options: { crf: { type: "integer", default: "low" } } }, /a value that the option allows/],
  [{ args: ["-i", "{name}"], options: { name: { type: "string" } } }, /expected choices/],
])("a preset with %j is refused", ([change, message]) => {
  expect(() => operatorPreset.parse(Object.assign({}, teaser, change))).toThrow(message);
});

test("braces are text in a preset that uses no placeholder", () => {
  const own = operatorPreset.parse({ name: "own", extension: "webm", args: ["-metadata", "title={draft}"] });
  const filled = check({}, { preset: "own" }, [own]).options.args.map((arg) => fillPlaceholders(arg, String));
  expect(filled).toEqual(["-i", "input", "-metadata", "title={draft}", "output"]);
});
