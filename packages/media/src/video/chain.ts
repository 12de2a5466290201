import { time } from "../command/input.ts";
import type { VideoTrack } from "../plan/plan.ts";

/** Matroska and FLV round each frame's time to a millisecond, and ffmpeg rounds the time that it subtracts. */
const timeError = 0.0015;

/**
 * A steady rate gives each frame its nearest place. Where they lie midway between two, errors in their times would send
 * them now one way and now the other. A grid that is a quarter of a frame late sends them all to the earlier.
 */
export function lagFor(rate: number, firstFrameSeconds: number): number {
  const phase = firstFrameSeconds * rate - Math.floor(firstFrameSeconds * rate);
  return phase > 0.4 && phase < 0.5 + timeError * rate ? 1 / (4 * rate) : 0;
}

/** The filters that give a track its steady rate, if it has one, from `start` on. */
export function steadyFilters({ steady, padding }: VideoTrack, start = 0, reachesEnd = true): string[] {
  if (!steady) return [];
  return [
    // The filter rounds its start to a place too, so a lag moves no frame that it gives out.
    `fps=${steady.rate}:start_time=${time(start + (steady.lag ?? 0))}`,
    ...(padding && reachesEnd ? [`tpad=stop_mode=clone:stop_duration=${padding}`] : []),
  ];
}

/** All that a whole track's frames pass before its renditions part ways. */
export function trackFilters(video: VideoTrack): string[] {
  const { deinterlacing = [], filters, overlay = [] } = video;
  return [...deinterlacing, ...steadyFilters(video), ...filters, ...overlay];
}
