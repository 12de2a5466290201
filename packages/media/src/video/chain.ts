import type { VideoTrack } from "../plan/plan.ts";

/** The filters that change when a track's frames are shown. */
function timingFilters({ steady, padding }: VideoTrack): string[] {
  if (!steady) return [];
  return [
    `fps=${steady.rate}:start_time=0`,
    ...(padding ? [`tpad=stop_mode=clone:stop_duration=${padding}`] : []),
  ];
}

/** All that a whole track's frames pass before its renditions part ways. */
export function trackFilters(video: VideoTrack): string[] {
  const { deinterlacing = [], filters, overlay = [] } = video;
  return [...deinterlacing, ...timingFilters(video), ...filters, ...overlay];
}
