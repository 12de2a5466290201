import type { FleetLike, MediaInfo } from "ffleet";

export const maxMinutes = 30;
export const maxBytes = 2 * 2 ** 30;

export interface Video {
  id: string;
  /** The locations of its uploads, and of the folder that its job writes to. */
  input: string;
  captions?: string;
  out: string;
  facts: MediaInfo;
  state: "uploaded" | "processing" | "ready" | "failed";
  jobId?: string;
  problem?: string;
}

/** Why an upload is refused, if it is. */
export function whyRefused({ video, durationSeconds }: MediaInfo): string | undefined {
  if (!video || durationSeconds === undefined) return "This file is not a video.";
  const minutes = Math.ceil(durationSeconds / 60);
  return minutes > maxMinutes
    ? `This video lasts ${minutes} minutes, and the limit is ${maxMinutes}.`
    : undefined;
}

/** Adds the one job that makes all of a video's files. Asking again gives the same job, even after it has ended. */
export function addJob(fleet: FleetLike, { id, input, captions, out }: Video) {
  const subtitles = captions ? [{ file: captions, language: "en" }] : undefined;
  return fleet.add({
    input,
    outputs: {
      stream: { preset: "hls", output: `${out}/hls`, options: { subtitles } },
      download: { preset: "web", output: `${out}/video.mp4`, options: { subtitles } },
      poster: { preset: "thumbnail", output: `${out}/poster.jpg` },
      scrub: { preset: "storyboard", output: `${out}/scrub` },
      wave: { preset: "waveform", output: `${out}/wave.json`, optional: true },
    },
    key: id,
    once: true,
    // The probe believes a file's header, and the worker does not.
    limits: { maxDuration: `${maxMinutes}m`, maxBytes },
  });
}
