import type { Edit } from "@ffleet/job";
import type { AudioFormat } from "../audio/formats.ts";
import type { LabelledChapter } from "../labels/chapters.ts";
import type { Notes } from "../labels/notes.ts";
import type { LoudnessTarget } from "../loudness/level.ts";
import type { AudioTrack, Cover, Plan } from "../plan/plan.ts";
import type { Piece } from "./piece.ts";

/** The plan of the `audio` and `podcast` presets. */
export interface AudioPlan extends Plan {
  kind: "audio";
  format: AudioFormat;
  audio: [AudioTrack];
  /** In the order in which they play. */
  pieces: Piece[];
  trimsSilence: boolean;
  loudness?: LoudnessTarget;
  /** The job chose the bitrate, so it cannot rise. */
  isBitrateSet: boolean;
  cover?: Cover;
  /** Their times count from the start of the range, and know nothing of an intro or a trim. */
  chapters: LabelledChapter[];
  /** Those that ffmpeg cannot write where players look. */
  id3Notes: Notes;
}

export function isEdited({ pieces, trimsSilence }: Pick<AudioPlan, "pieces" | "trimsSilence">): boolean {
  return pieces.length > 1 || trimsSilence;
}

/** The plan with the length that an edit gives it, which only measuring can tell. */
export function withEdit(plan: AudioPlan, edit: Edit | undefined): AudioPlan {
  if (!edit) return plan;
  const added = edit.introSeconds + edit.outroSeconds - edit.trimmedStartSeconds - edit.trimmedEndSeconds;
  const [track] = plan.audio;
  return {
    ...plan,
    mediaSeconds: plan.mediaSeconds === undefined ? undefined : plan.mediaSeconds + added,
    audio: [{ ...track, padding: (track.padding ?? 0) + added }],
  };
}
