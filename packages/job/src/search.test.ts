import { expect, test } from "vitest";
import { matchesSearch } from "./search.ts";

const job = { id: "00ab12cd34ef5678", preset: "audio", options: {}, output: "/done/Final.m4a" };

test.for([
  ["/raw/ep-222.wav", "EP-22", true],
  ["/raw/ep-222.wav", "  ep-222.wav\n", true],
  ["/raw/ep-222.wav", "/raw/ep-222.wav", true],
  ["/raw/ep-222.wav", "final.m4a", true],
  ["/raw/ep-222.wav", "00AB12CD34EF5678", true],
  ["/raw/ep-222.wav", "", true],
  ["/raw/ep-222.wav", "ab12", false],
  ["/raw/ep-222.wav", "raw", false],
  ["/raw/ep-222.wav", "ep-2.2", false],
  ["/raw/ep-222.wav", "*", false],
  ["C:\\raw\\ep.wav", "raw", false],
  ["/raw/Cafe\u0301.wav", "CAFÉ", true],
  ["/raw/Straße.wav", "STRASSE", true],
  ["/raw/ΟΔΟΣΤΡΩΜΑ.wav", "οδος", true],
  ["/raw/İSTANBUL.wav", "istanbul", true],
  ["/raw/ВЫПУСК.wav", "выпуск", true],
  ["/raw/100%25.wav", "%25", true],
  ["https://a.example/Mon%20%C3%A9t%C3%A9.mov?sig=se/cret", "mon ÉTÉ", true],
  ["https://a.example/100%.mov", "100%", true],
  ["https://a.example/a.mov?sig=se/cret", "cret", false],
])("%s, searched for %j: %s", ([input, search, isFound]) => {
  expect(matchesSearch({ ...job, input }, search)).toBe(isFound);
});

test("every output's name is searched", () => {
  const outputs = { a: job, b: { ...job, output: "/done/stream/" } };
  expect(matchesSearch({ ...job, input: "/a.mov", outputs }, "stream")).toBe(true);
});
