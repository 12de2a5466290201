import { expect, test } from "vitest";
import { fingerprintOf, parsePlan } from "./stored-plan.ts";

const outputs = [{ destination: { fingerprint: "a" } }];
const stream = { timeBase: "1/600", layout: "5.1(side)", profile: "High 4:4:4", tags: { title: "a=b,'c'" } };
const planWith = (change) => ({
  format: 1,
  fingerprint: fingerprintOf(outputs),
  outputs: [],
  decodes: [],
  facts: { streams: [{ ...stream, ...change }] },
});

test("a plan is used for the inputs that it was made of, in the format that is known", () => {
  expect(parsePlan(planWith({}), outputs)).toEqual(planWith({}));
  expect(parsePlan(planWith({}), [{ destination: { fingerprint: "b" } }])).toBeUndefined();
  expect(parsePlan({ ...planWith({}), format: 2 }, outputs)).toBeUndefined();
});

test.for([{ colour: { transfer: "bt709,null" } }, { index: "../1" }])(
  "facts with %j are probed again",
  (change) => {
    expect(parsePlan(planWith(change), outputs)).toMatchObject({ format: 1, facts: undefined });
  },
);
