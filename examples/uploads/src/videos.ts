import type { FleetLike, MediaInfo } from "ffleet";

export const maxMinutes = 30;
export const maxBytes = 2 * 2 ** 30;

export interface Video {
  id: string;
  tenant: string;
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
export function addJob(fleet: FleetLike, { id, tenant }: Video, hasCaptions: boolean) {
  const subtitles = hasCaptions ? [{ file: `media://uploads/${id}.srt`, language: "en" }] : undefined;
  const folder = `media://public/${id}`;
  return fleet.add({
    input: `media://uploads/${id}`,
    outputs: {
      stream: { preset: "hls", output: `${folder}/hls`, options: { subtitles } },
      download: { preset: "web", output: `${folder}/video.mp4`, options: { subtitles } },
      poster: { preset: "thumbnail", output: `${folder}/poster.jpg` },
      scrub: { preset: "storyboard", output: `${folder}/scrub` },
      wave: { preset: "waveform", output: `${folder}/wave.json`, optional: true },
    },
    tenant,
    key: id,
    once: true,
    // The probe believes a file's header, and the worker does not.
    limits: { maxDuration: `${maxMinutes}m`, maxBytes },
  });
}
