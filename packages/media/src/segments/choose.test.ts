import { expect, test } from "vitest";
import { isNeededElsewhere, nextRange } from "./choose.ts";

const made = (picture) => Array.from(picture, (mark) => mark === "#");

test.for([
  ["..........", [], { from: 0, to: 4 }],
  ["##....#...", [4], { from: 4, to: 6 }],
  ["###..##...", [0, 5], { from: 7, to: 10 }],
  ["#....#####", [6], { from: 1, to: 5 }],
  ["##########", [3], undefined],
])("with %s made and viewers at %j, the next range is %j", ([picture, viewers, range]) => {
  expect(nextRange(made(picture), viewers, 4)).toEqual(range);
});

test.for([
  ["nobody watches", "##..................", [], false],
  ["its viewer follows it", "##..................", [2], false],
  ["its viewer skips one segment", "##..................", [3], false],
  ["its viewer seeks", "##..................", [12], true],
  ["a viewer elsewhere has enough", "##..........######..", [12], false],
  ["two viewers wait, and its turn has just begun", "##..................", [2, 12], false],
  ["two viewers wait, and it has had its turn", "#####...............", [5, 12], true],
])("a run is left or not when %s", ([, picture, viewers, isLeft]) => {
  expect(isNeededElsewhere(made(picture), viewers, { from: 0, to: 15 })).toBe(isLeft);
});
