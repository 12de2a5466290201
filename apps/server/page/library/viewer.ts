// Each browser is one viewer, and keeps for itself what that viewer has watched and chosen.

/** So that two people in a house do not demote each other's series. */
export const viewer: string = (localStorage.viewer ??= crypto.getRandomValues(new Uint32Array(2)).join("-"));

export interface Place {
  /** Where to carry on. It is 0 once the video has been seen to its end. */
  seconds: number;
  isWatched: boolean;
  at: number;
}

export interface Choice {
  label: string;
  language?: string;
}

/** Credits are seldom sat through. */
const watchedShare = 0.95;

const prefix = "place:";

export function placeIn(id: string): Place | undefined {
  return JSON.parse(localStorage.getItem(prefix + id) ?? "null") ?? undefined;
}

export function keepPlace(id: string, seconds: number, length: number): void {
  const isWatched = seconds >= length * watchedShare || placeIn(id)?.isWatched === true;
  const place: Place = { seconds: seconds > length - 1 ? 0 : seconds, isWatched, at: Date.now() };
  localStorage.setItem(prefix + id, JSON.stringify(place));
}

/** The ids of the videos that were left before their end, the latest first. */
export function unfinished(): string[] {
  return Object.keys(localStorage)
    .flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []))
    .map((id) => ({ id, seconds: 0, at: 0, ...placeIn(id) }))
    .filter(({ seconds, isWatched }) => seconds > 0 && !isWatched)
    .sort((a, b) => b.at - a.at)
    .map(({ id }) => id);
}

/** No track stands for subtitles that are off. */
export function keepChoice(kind: "audio" | "subtitles", track: Choice | undefined): void {
  localStorage.setItem(kind, JSON.stringify(track ? { label: track.label, language: track.language } : null));
}

export const hasChosen = (kind: "audio" | "subtitles") => localStorage.getItem(kind) !== null;

/** The track that is most like the viewer's last choice, in this video or another. */
export function chosenAmong<T extends Choice>(kind: "audio" | "subtitles", tracks: T[]): T | undefined {
  const choice: Choice | null = JSON.parse(localStorage.getItem(kind) ?? "null");
  return (
    tracks.find(({ label }) => label === choice?.label) ??
    tracks.find(({ language }) => language && language === choice?.language)
  );
}
