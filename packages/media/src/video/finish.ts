import type { Plan, VideoTrack } from "../plan/plan.ts";
import type { PlanContext } from "../plan/streams.ts";
import { withBurnt } from "../subtitles/burn.ts";
import { tracksFromFiles } from "../subtitles/tracks.ts";
import { withWatermark } from "../watermark/watermark.ts";
import { withRepeats } from "./repeat.ts";
import { keepTextSubtitles, type VideoFiles } from "./tracks.ts";

/** The last step of a video's plan: what is drawn on its picture, and its subtitle tracks in this format. */
export function finishVideo(
  plain: VideoTrack,
  files: VideoFiles,
  format: string,
  context: PlanContext,
): Required<Pick<Plan, "video" | "subtitles">> {
  const given = tracksFromFiles(files.subtitles, context);
  const burnt = given.find(({ burn }) => burn);
  const video = withBurnt(withWatermark(plain, files.watermark, context), burnt, context);
  return {
    video: video.stream.still && !burnt ? withRepeats(video) : video,
    subtitles: [...given.filter((track) => track !== burnt), ...keepTextSubtitles(context, format)],
  };
}
