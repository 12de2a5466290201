export { roleNames } from "../hls/master.ts";
export { clockOf } from "../tasks/decode.ts";
export { isNeededElsewhere, nextRange } from "./choose.ts";
export { copyCommand, isSoundCopied, soundCommand, soundSeconds, type TimeSpan } from "./cut.ts";
export { type Fragment, FragmentReader } from "./fragments.ts";
export {
  chunkOf,
  cutByClock,
  gatheredDecode,
  pictureSeconds,
  rangeOf,
  type SegmentRange,
  segmentAt,
  segmentCount,
  segmentSeconds,
  segmentStart,
  segmentsCommand,
  segmentsPart,
} from "./grid.ts";
export {
  evenSpans,
  keyframeSpans,
  listSegments,
  onSegmentClock,
  pictureSize,
  type SegmentSpan,
  soundSize,
} from "./playlists.ts";
