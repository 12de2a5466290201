import type { Speed } from "@ffleet/job";
import { audioCost, videoCost } from "../plan/cost.ts";
import type { AudioTrack, VideoTrack } from "../plan/plan.ts";
import { rangeSeconds } from "../plan/range.ts";
import type { PlanContext } from "../plan/streams.ts";
import { withBurnt } from "../subtitles/burn.ts";
import { tracksFromFiles } from "../subtitles/tracks.ts";
import { withWatermark } from "../watermark/watermark.ts";
import { withRepeats } from "./repeat.ts";
import { keepTextSubtitles, type VideoFiles } from "./tracks.ts";

/** What the plans of an MP4 and a ladder share, once what is drawn on the picture and the subtitle tracks are added. */
export function finishVideo(
  plain: VideoTrack,
  audio: AudioTrack[],
  { files, speed, subtitleFormat }: { files: VideoFiles; speed: Speed; subtitleFormat: string },
  context: PlanContext,
) {
  const { source, range } = context;
  const given = tracksFromFiles(files.subtitles, context);
  const burnt = given.find(({ burn }) => burn);
  const drawn = withBurnt(withWatermark(plain, files.watermark, context), burnt, context);
  const video = drawn.stream.still && !burnt ? withRepeats(drawn) : drawn;
  const subtitles = [
    ...given.filter((track) => track !== burnt),
    ...keepTextSubtitles(context, subtitleFormat),
  ];
  const action = [...video.renditions, ...audio].some(({ encoder }) => encoder) ? "transcode" : "remux";
  const mediaSeconds = rangeSeconds(source.facts, range);
  const cost = videoCost(video, speed, audioCost(audio, mediaSeconds));
  return { action, mediaSeconds, cost, source, range, video, audio, subtitles } as const;
}
