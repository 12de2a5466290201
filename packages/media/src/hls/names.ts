import type { HlsPlan } from "../plan/plan.ts";
import { hasCues, type SubtitleTrack } from "../subtitles/cue.ts";

/** Inside the staging folder; all of it is published. */
export const hlsFolder = "hls";

export const masterName = "index.m3u8";

export function subtitleName(track: SubtitleTrack): string {
  return hasCues(track) ? track.name : `subtitles${track.index}`;
}

/** What each rendition's playlist, init file and segments are named after. */
export function renditionNames({ video, audio, subtitles }: Pick<HlsPlan, "video" | "audio" | "subtitles">) {
  return {
    video: video.renditions.map(({ width, height }) => `${Math.min(width, height)}p`),
    audio: audio.map(({ stream }) => `audio${stream.index}`),
    subtitles: subtitles.map(subtitleName),
  };
}
