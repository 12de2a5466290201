// Each browser is one viewer, and keeps for itself what that viewer has chosen.

/** So that two people in a house do not demote each other's series. */
export const viewer: string = (localStorage.viewer ??= crypto.getRandomValues(new Uint32Array(2)).join("-"));

export type Kind = "audio" | "subtitles";

export interface Choice {
  label: string;
  language?: string;
}

/** No track stands for subtitles that are off. */
export function keepChoice(kind: Kind, track: Choice | undefined): void {
  localStorage.setItem(kind, JSON.stringify(track ? { label: track.label, language: track.language } : null));
}

export const hasChosen = (kind: Kind) => localStorage.getItem(kind) !== null;

/** The track that is most like the viewer's last choice, in this video or another. */
export function chosenAmong<T extends Choice>(kind: Kind, tracks: T[]): T | undefined {
  const choice: Choice | null = JSON.parse(localStorage.getItem(kind) ?? "null");
  return (
    tracks.find(({ label }) => label === choice?.label) ??
    tracks.find(({ language }) => language && language === choice?.language)
  );
}
