import { expect, test } from "vitest";
import { hours, isWithinHours } from "./hours.ts";

test.each([
  ["22:00-07:00", [22, 23, 0, 1, 2, 3, 4, 5, 6]],
  ["9 – 12", [9, 10, 11]],
  ["0:00-1:30, 22.30-24:00", [0, 1, 23]],
])("%s", (text, open) => {
  const day = Array.from({ length: 24 }, (_, hour) => hour);
  const within = day.filter((hour) => isWithinHours(hours.parse(text), new Date(2026, 0, 5, hour)));
  expect(new Set(within)).toEqual(new Set(open));
});

test.each(["22:00", "10pm-7am", "25:00-07:00", "07:00-07:00", "1-2-3", "22:60-07:00"])(
  "%s is refused",
  (text) => {
    expect(hours.safeParse(text).success).toBe(false);
  },
);
