import type { HlsPlan } from "../plan/plan.ts";
import type { Stream } from "../probe/facts.ts";
import type { CueTrack } from "../subtitles/cue.ts";

/** Inside the staging folder; all of it is published. */
export const hlsFolder = "hls";

export const masterName = "index.m3u8";

/** What a ladder lists. Their cues need not have been read. */
export interface Listed extends Pick<HlsPlan, "video" | "audio"> {
  subtitles: (Stream | Omit<CueTrack, "cues">)[];
}

export function subtitleName(track: Listed["subtitles"][number]): string {
  return "name" in track ? track.name : `subtitles${track.index}`;
}

/** What each rendition's playlist, init file and segments are named after. */
export function renditionNames({ video, audio, subtitles }: Listed) {
  return {
    video: video.renditions.map(({ width, height }) => `${Math.min(width, height)}p`),
    audio: audio.map(({ stream }) => `audio${stream.index}`),
    subtitles: subtitles.map(subtitleName),
  };
}

/** Has the hls muxer write each of its streams as the rendition of that name. */
export function variantArguments({ video, audio }: { video: string[]; audio: string[] }): string[] {
  const variants = [
    ...video.map((name, n) => `v:${n},name:${name}`),
    ...audio.map((name, n) => `a:${n},name:${name}`),
  ];
  // ffmpeg fills in %v here only when there are several variants.
  const init = `${variants.length > 1 ? "%v" : [...video, ...audio].join()}-init.mp4`;
  return ["-var_stream_map", variants.join(" "), "-hls_fmp4_init_filename", init];
}
