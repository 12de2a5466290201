import type { LibraryItem } from "@ffleet/library";

const twoDigits = (number: number) => String(number).padStart(2, "0");

/** Such as `S02E03`, or a date. Empty for a movie. */
export function episodeOf({ season, episode, date }: LibraryItem): string {
  return (
    date ??
    `${season === null ? "" : `S${twoDigits(season)}`}${episode === null ? "" : `E${twoDigits(episode)}`}`
  );
}

export function titleOf(item: LibraryItem): string {
  const { kind, title, year, series } = item;
  if (kind === "movie") return year === null ? title : `${title} (${year})`;
  const [, mark] = /.~(\w+)$/.exec(series ?? "") ?? [];
  return [title, mark && `(${mark})`, episodeOf(item)].filter(Boolean).join(" ");
}

export function lengthOf(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const openings: Record<string, string | undefined> = {
  INPUT_TRUNCATED: "This file is incomplete.",
  INPUT_UNREADABLE: "This file is damaged, or is not a video.",
  NO_USABLE_STREAM: "This file has no picture to show.",
  INPUT_NOT_FOUND: "This file is missing.",
};

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;
}

export function causeOf({ code, message }: NonNullable<LibraryItem["problem"]>): string {
  return `${openings[code] ?? "This file could not be converted."} ${sentence(message)}`;
}

export function readinessOf({ status, problem, job }: LibraryItem): { text: string; tone: string } {
  if (problem) return { text: problem.code === "INPUT_NOT_FOUND" ? "Missing" : "Broken", tone: "bad" };
  if (status === "playable" || status === "converted") return { text: "Ready", tone: "good" };
  const percent = Math.floor((job?.progress ?? 0) * 100);
  return { text: percent > 0 ? `${percent}% ready` : "Not ready yet", tone: "" };
}
