import type { HlsPlan } from "../plan/plan.ts";
import { shortLanguage } from "../plan/streams.ts";
import { tagOf } from "../probe/parse.ts";
import type { Labelled } from "../subtitles/cue.ts";
import { renditionNames } from "./names.ts";

export interface Segment {
  seconds: number;
  bytes: number;
}

/** A rendition as it lies on disk. */
export interface Written {
  codec: string;
  segments: Segment[];
  hasEnded: boolean;
}

export function secondsOf(segments: Segment[]): number {
  return segments.reduce((total, { seconds }) => total + seconds, 0);
}

function averageRate(segments: Segment[]): number {
  return Math.ceil((8 * segments.reduce((total, { bytes }) => total + bytes, 0)) / secondsOf(segments));
}

/** As RFC 8216 has it, a segment under half the usual length counts only together with the one before. */
function peakRate(segments: Segment[]): number {
  const longest = segments.reduce((most, { seconds }) => Math.max(most, seconds), 0);
  const runs = segments.map(({ seconds }, n) =>
    segments.slice(seconds < longest / 2 ? Math.max(0, n - 1) : n, n + 1),
  );
  return runs.reduce((most, run) => Math.max(most, averageRate(run)), 0);
}

/** A track's name in a player's menu. It must be unique, and cannot hold quotes or line breaks. */
function labels(streams: Labelled[]): string[] {
  const names = streams.map(({ tags, language, kind }) =>
    (tagOf(tags, "title") || (language ?? kind)).replace(/["\p{Cc}\u2028\u2029]/gu, " ").slice(0, 100),
  );
  return names.map((name, n) => (names.indexOf(name) < n ? `${name} ${n + 1}` : name));
}

function mediaLines(type: string, tracks: { stream: Labelled; name: string; extra: string }[]): string[] {
  const names = labels(tracks.map(({ stream }) => stream));
  return tracks.map(({ stream, name, extra }, n) => {
    const tag = stream.languageTag ?? (stream.language && shortLanguage(stream.language));
    const language = tag ? `LANGUAGE="${tag}",` : "";
    const group = `TYPE=${type},GROUP-ID="${type.toLowerCase()}"`;
    return `#EXT-X-MEDIA:${group},NAME="${names[n]}",${language}AUTOSELECT=YES,${extra},URI="${name}.m3u8"`;
  });
}

/**
 * The master playlist, with bandwidths measured from the segments. ffmpeg's own takes them from the requested
 * bitrate, which an encode by quality does not have.
 */
export function masterPlaylist(
  plan: HlsPlan,
  written: ReadonlyMap<string, Written>,
  { isPreview = false } = {},
): string {
  const names = renditionNames(plan);
  const audio = plan.audio.flatMap(({ stream, channels }, n) => {
    const name = names.audio[n] ?? "";
    const rendition = written.get(name);
    return rendition ? [{ ...rendition, stream, name, channels }] : [];
  });
  const subtitles = plan.subtitles.map((stream, n) => ({
    stream,
    name: names.subtitles[n] ?? "",
    extra: `DEFAULT=NO,FORCED=${stream.isForced ? "YES" : "NO"}`,
  }));

  const variants = plan.video.renditions.flatMap(({ width, height }, n) => {
    const video = written.get(names.video[n] ?? "");
    if (!video) return [];
    const withAudio = (rate: typeof peakRate) =>
      rate(video.segments) + Math.max(0, ...audio.map(({ segments }) => rate(segments)));
    const attributes = [
      `BANDWIDTH=${withAudio(peakRate)}`,
      ...(video.hasEnded ? [`AVERAGE-BANDWIDTH=${withAudio(averageRate)}`] : []),
      `CODECS="${[...new Set([video, ...audio].map(({ codec }) => codec))].join(",")}"`,
      `RESOLUTION=${width}x${height}`,
      ...(audio.length > 0 ? ['AUDIO="audio"'] : []),
      ...(subtitles.length > 0 ? ['SUBTITLES="subtitles"'] : []),
    ];
    return [`#EXT-X-STREAM-INF:${attributes.join(",")}`, `${names.video[n]}.m3u8`];
  });

  const audioTracks = audio.map((track, n) => ({
    ...track,
    extra: `DEFAULT=${n === 0 ? "YES" : "NO"},CHANNELS="${track.channels}"`,
  }));
  const lines = [
    ["#EXTM3U", "#EXT-X-VERSION:7", "#EXT-X-INDEPENDENT-SEGMENTS"],
    // A player would join a playlist that is still growing near its end, as if it were live. A finished one
    // needs no such hint, and ffmpeg 9 refuses a master playlist that has it.
    isPreview ? ["#EXT-X-START:TIME-OFFSET=0"] : [],
    mediaLines("AUDIO", audioTracks),
    mediaLines("SUBTITLES", subtitles),
    variants,
  ];
  return `${lines.flat().join("\n")}\n`;
}
