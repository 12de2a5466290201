import bytes from "bytes";
import prettyMs from "pretty-ms";

export function duration(ms: number): string {
  return ms < 1000 ? "0s" : prettyMs(ms, { unitCount: 2, secondsDecimalDigits: 0 });
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function percent(fraction: number): string {
  return `${Math.floor(fraction * 100)}%`;
}

export function size(amount: number): string {
  return bytes(amount, { decimalPlaces: 1, unitSeparator: " " }) ?? "";
}

/** The facts that are there, on one line. */
export function dotted(...facts: (string | number | false | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}

export type Fields = Record<string, string | undefined>;

/** The fields that are set, as in a URL. */
export function queryOf(fields: Fields): string {
  const given = Object.entries(fields).flatMap(([name, text]) => (text ? [[name, text]] : []));
  return new URLSearchParams(given).toString();
}

/** The address of the list of jobs with this filter. */
export const jobsLink = (filter: Fields) => `/jobs?${queryOf(filter)}`.replace(/\?$/, "");
