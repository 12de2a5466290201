import type { MediaInfo } from "@ffleet/job";
import { mainVideo } from "../plan/streams.ts";
import { isHdr } from "../video/filters.ts";
import { displaySize } from "../video/geometry.ts";
import { audioStreams, isStill, type MediaFacts, type Stream, videoStreams } from "./facts.ts";

const round = (value: number) => Math.round(value * 1000) / 1000;

function trackOf({ codec, language, tags, isDefault }: Stream) {
  return { codec, language, title: tags.title, default: isDefault };
}

/** A file's facts as its users would put them. */
export function describeInput(facts: MediaFacts, bytes: number): MediaInfo {
  const video = mainVideo(videoStreams(facts));
  const { width = 0, height = 0 } = video ? displaySize(video) : {};
  return {
    durationSeconds: isStill(facts) || facts.seconds === undefined ? undefined : round(facts.seconds),
    bytes,
    container: facts.container,
    video: video && {
      codec: video.codec,
      width: Math.round(width),
      height: Math.round(height),
      frameRate: isStill(facts) ? 0 : round(video.frameRate),
      hdr: isHdr(video),
    },
    audio: audioStreams(facts).map((stream) => ({
      ...trackOf(stream),
      channels: stream.channels,
      sampleRate: stream.sampleRate,
    })),
    subtitles: facts.streams
      .filter(({ kind }) => kind === "subtitle")
      .map((stream) => ({ ...trackOf(stream), forced: stream.isForced })),
    chapters: facts.chapters.map(({ start, end, title }) => ({
      start: round(start),
      end: round(end),
      title,
    })),
  };
}
