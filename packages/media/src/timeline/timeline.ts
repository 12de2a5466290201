import type { KeptPart } from "@ffleet/job";
import type { Source } from "../plan/plan.ts";
import type { AudioStream, VideoStream } from "../probe/facts.ts";

// An edit makes a timeline of a job's input, and a timeline is a source like any file. Its facts describe a steady,
// upright picture and unbroken sound. Presets plan, cut and verify by those, and `splice` feeds their commands.

/** A file's picture, with the filters that fit it to the timeline's. */
export interface Footage {
  source: Source;
  stream: VideoStream;
  filters: string[];
}

/** A file's sound, and its gain in dB. */
export interface Voice {
  source: Source;
  stream: AudioStream;
  gain: number;
}

/** An intro, an outro or an insert. Where it lacks a picture it is black, and where it lacks sound, silent. */
export interface Addition {
  /** The field of the edit that names it. */
  field: string;
  hasPicture: boolean;
  footage?: Footage;
  voice?: Voice;
}

/** The range from `start` to `end` of the input or of an addition, which plays from `at` on. */
export interface Span extends KeptPart {
  addition?: Addition;
}

export interface TimelinePicture {
  /** As the timeline's facts have it. */
  stream: VideoStream;
  /** Frames a second, as a fraction. */
  rate: [number, number];
  /** The input's. */
  footage: Footage;
  /** The filter that gives every frame the same colour tags. */
  tagging: string;
}

export interface TimelineSound {
  /** As the timeline's facts have it. */
  stream: AudioStream;
  /** What is summed in the input's spans. */
  voices: Voice[];
  /** A later stage sets its level, so its peaks may stay over full scale. */
  isLevelledLater?: boolean;
}

export interface Timeline {
  input: Source;
  /** End to end, from time 0. */
  spans: Span[];
  picture?: TimelinePicture;
  sounds: TimelineSound[];
  /** The edit's intro and outro, where they become spans only once the sound between them is measured. */
  ends: { intro?: Source; outro?: Source };
}

export const timelineContainer = "timeline";

/** The file itself, for its tags, cover and cues. */
export function fileOf(source: Source): Source {
  return source.timeline?.input ?? source;
}
