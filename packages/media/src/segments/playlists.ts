import type { Segment } from "../hls/master.ts";
import type { AudioTrack, WebPlan } from "../plan/plan.ts";
import type { PictureGroup } from "../probe/keyframes.ts";
import { usualCeiling } from "../video/ceiling.ts";
import { isSoundCopied, soundBitrate, type TimeSpan } from "./cut.ts";
import { clockOffset } from "./fragments.ts";

// What a stream's playlists list before its segments have been made.

export interface SegmentSpan extends TimeSpan {
  /** The size of its segment, if that is known. */
  bytes?: number;
}

/** A few seconds of AAC may be this much fuller than the whole track. */
const soundPeak = 1.25;

/** The most that a segment's boxes take to describe a frame, and a group of pictures. */
const boxBytes = { frame: 16, group: 128 };

/** Even spans that cover a length. The last takes what is left over, and runs to the end of the file. */
export function evenSpans(seconds: number, length: number): TimeSpan[] {
  const count = Math.max(1, Math.floor(seconds / length));
  return Array.from({ length: count }, (_, n) => ({
    start: n * length,
    end: n + 1 < count ? (n + 1) * length : Infinity,
  }));
}

/** Spans of at least `length` that begin at keyframes. */
export function keyframeSpans(groups: PictureGroup[], seconds: number, length: number): SegmentSpan[] {
  let span = { start: 0, end: Infinity, bytes: 0 };
  const spans = [span];
  let latest = Math.max(0, groups[0]?.start ?? 0);
  for (const { start, bytes } of groups) {
    if (start >= latest + length - 0.05 && start <= seconds - 1) {
      span.end = latest = start;
      span = { start, end: Infinity, bytes: 0 };
      spans.push(span);
    }
    span.bytes += bytes + boxBytes.group;
  }
  return spans;
}

/** The segments of a rendition that lasts `seconds`. `sizeOf` gives the size of each, from its length. */
export function listSegments(
  name: string,
  extension: "m4s" | "vtt",
  { spans, seconds }: { spans: SegmentSpan[]; seconds: number },
  sizeOf: (seconds: number, bytes?: number) => number = () => 0,
): Segment[] {
  return spans.map(({ start, end, bytes }, n) => {
    const length = Math.min(end, seconds) - start;
    return { name: `${name}-${n}.${extension}`, seconds: length, bytes: sizeOf(length, bytes) };
  });
}

/** A segment that is yet to be encoded is taken to be as full as the `hls` preset would let it be. */
export function pictureSize({ video: { stream, renditions } }: WebPlan, seconds: number, bytes?: number) {
  const [rendition] = renditions;
  const ceiling = rendition.ceiling ?? usualCeiling(rendition, stream.frameRate, "h264");
  if (bytes === undefined) return (ceiling * seconds) / 8;
  return rendition.encoder ? bytes : bytes + boxBytes.frame * stream.frameRate * seconds;
}

export function soundSize(plan: WebPlan, track: AudioTrack, seconds: number): number {
  const bitrate = (isSoundCopied(plan, track) && track.stream.bitrate) || soundBitrate;
  return (soundPeak * bitrate * seconds) / 8;
}

/** Tells a player where a WebVTT file's 0 is on the segments' clock. */
export function onSegmentClock(vtt: string): string {
  return vtt.replace(/^WEBVTT/, `WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:${clockOffset * 90_000},LOCAL:00:00:00.000`);
}
