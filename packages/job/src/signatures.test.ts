import { expect, test } from "vitest";
import { recipesOf, toSpec } from "./outputs.ts";
import { signatureRefused, takeSignatures } from "./signatures.ts";

test("signatures come off every file that a job reads, in either form of request", () => {
  const options = { subtitles: [{ file: "https://a.example/a.srt?sig=2", language: "en" }] };
  const [input, output] = ["https://a.example/a.mov?sig=1", { preset: "web", output: "/a.mp4", options }];
  for (const request of [
    { input, ...output },
    { input, outputs: { output } },
  ]) {
    expect(takeSignatures(request).signatures).toEqual({
      "https://a.example/a.mov": "?sig=1",
      "https://a.example/a.srt": "?sig=2",
    });
    expect(JSON.stringify(toSpec(request))).not.toContain("sig=");
  }
});

test.each([
  [{ output: "https://a.example/a.mp4?sig=SECRET" }],
  [{ input: "https://me:pw@a.example/a.mov?sig=SECRET" }],
  [{ input: "http://a.example/a.mov?sig=SECRET" }],
  [{ input: "https://a.example/a.mov?sig=SECRET#t=1" }],
  [{ input: new URL("https://a.example/a.mov?sig=SECRET") }],
  [{ input: ["https://a.example/a.mov?sig=SECRET"] }],
  [{ options: { subtitles: "https://a.example/a.srt?sig=SECRET" } }],
  [{ options: { subtitles: { file: "https://a.example/a.srt?sig=SECRET" } } }],
  [{ options: { watermark: "https://a.example/a.png?sig=SECRET" } }],
  [
    {
      input: "https://a.example/get?id=SECRET",
      options: { watermark: { image: "https://a.example/get?id=2" } },
    },
  ],
])("%j is refused, and not quoted", (fields) => {
  const request = { input: "/a.mov", output: "/a.mp4", preset: "web", ...fields };
  expect(() => recipesOf(toSpec(request))).toThrow(
    expect.objectContaining({ code: "INVALID_JOB", message: expect.not.stringContaining("SECRET") }),
  );
});

test.each([
  ["?X-Amz-Date=20260105T100000Z&X-Amz-Expires=60", "expired at 2026-01-05T10:01:00.000Z"],
  ["?X-Goog-Date=20260105T100000Z&X-Goog-Expires=3600", "expired at 2026-01-05T11:00:00.000Z"],
  ["?Expires=1767607200&Signature=x", "expired at 2026-01-05T10:00:00.000Z"],
  ["?se=2026-01-05T10%3A00%3A00Z&sig=x", "expired at 2026-01-05T10:00:00.000Z"],
  ["?X-Amz-Date=20260105T100000Z&X-Amz-Expires=604800", "was refused, and may have expired"],
  ["?token=x", "was refused, and may have expired"],
])("a refusal of %s says that it %s", (query, why) => {
  expect(signatureRefused("https://a.example/a", query, Date.parse("2026-01-06")).message).toContain(why);
});
