import * as z from "zod";

/** Periods of the day, in minutes from midnight. One that ends before it begins runs through midnight. */
export type Hours = { from: number; to: number }[];

const minutesInDay = 24 * 60;

function toMinutes(time: string | undefined): number {
  const [, hour, minute = 0] = /^(\d{1,2})(?:[:.]([0-5]\d))?$/.exec(time ?? "") ?? [];
  const minutes = Number(hour) * 60 + Number(minute);
  return minutes <= minutesInDay ? minutes : Number.NaN;
}

function parseHours(text: string): Hours {
  return text.split(",").map((period) => {
    const [from, to, more] = period.trim().split(/\s*[-–—]\s*/);
    return { from: toMinutes(from), to: more === undefined ? toMinutes(to) : Number.NaN };
  });
}

export const hours = z
  .string()
  .refine(
    (text) => parseHours(text).every(({ from, to }) => Math.abs(to - from) > 0),
    'expected two different times on a 24-hour clock, such as "22:00-07:00"',
  )
  .transform(parseHours);

/** By the local time of `date`. */
export function isWithinHours(periods: Hours, date: Date): boolean {
  const minute = date.getHours() * 60 + date.getMinutes();
  return periods.some(({ from, to }) =>
    from < to ? from <= minute && minute < to : from <= minute || minute < to,
  );
}
