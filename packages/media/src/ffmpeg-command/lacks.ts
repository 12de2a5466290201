import type { Warning } from "@ffleet/job";
import { Ledger, nameOf } from "../plan/ledger.ts";
import { mainVideo } from "../plan/streams.ts";
import { isStill, type MediaFacts, type Stream, type VideoStream, videoStreams } from "../probe/facts.ts";
import { dropped, lostFlags, lostTags, sideDataLostBetween } from "../verify/ledger.ts";
import { isHdr } from "../video/filters.ts";
import type { StreamMapping } from "./mapping.ts";
import type { CommandPlan } from "./plan.ts";

// An operator's arguments have no plan to go by, so what their output lacks is found by comparing it with the source.

const ofKind = ({ streams }: MediaFacts, kind: Stream["kind"]) =>
  streams.filter((stream) => stream.kind === kind);

/** Whether each kind of stream is plainly kept or plainly gone. Subtitles that are gone may be drawn on the picture. */
export function isMappingPlain({ source: { facts } }: CommandPlan, output: MediaFacts): boolean {
  return facts.streams.every(({ kind }) => {
    const [had, has] = [ofKind(facts, kind).length, ofKind(output, kind).length];
    return kind === "data" || kind === "attachment"
      ? has === 0
      : had === 1 && (has === 1 || kind === "audio");
  });
}

/** Each stream of the source that reaches the output, with the stream that it became if that is known. */
function pairsOf(source: MediaFacts, output: MediaFacts, mapping: StreamMapping | undefined) {
  return source.streams.flatMap((stream) => {
    const alike = ofKind(output, stream.kind);
    if (!mapping) return alike.length > 0 ? { stream, made: alike[0] } : [];
    if (!mapping.used.has(stream.index)) return [];
    const { to } = mapping.pairs.find(({ from }) => from === stream.index) ?? {};
    const isOnly = alike.length === 1 && ofKind(source, stream.kind).length === 1;
    return { stream, made: isOnly ? alike[0] : alike.find(({ index }) => index === to) };
  });
}

/** By ffprobe's names for their side data. */
const hdrData: [RegExp, string][] = [
  [/mastering/, "HDR10 mastering display"],
  [/content-light/, "HDR10 light levels"],
  [/smpte2094-40/, "HDR10+"],
  [/dovi/, "Dolby Vision"],
];

function lostOfPicture(stream: VideoStream, made: VideoStream): Warning[] {
  const has = ({ sideData = [] }: VideoStream, pattern: RegExp) =>
    sideData.some((name) => pattern.test(name));
  const hdr = hdrData.flatMap(([pattern, name]) => (has(stream, pattern) && !has(made, pattern) ? name : []));
  const lost = [
    ...(isHdr(stream) && !isHdr(made) ? ["HDR"] : hdr),
    // An ffmpeg that does not report a crop neither applies it nor copies it.
    ...(stream.isCropped && !has(stream, /cropping/) ? ["its container's crop"] : []),
    ...sideDataLostBetween(stream, made.sideData ?? []),
  ];
  return dropped(lost, "side data of the picture");
}

function lostOfTrack(stream: Stream, made: Stream): Warning[] {
  if (stream.kind !== "audio" || made.kind !== "audio" || made.channels >= stream.channels)
    return lostFlags(stream, made);
  const message = `the ${stream.channels} channels of ${nameOf(stream)} came out as ${made.channels}`;
  return [{ code: "CHANNELS_REDUCED", message }, ...lostFlags(stream, made)];
}

/** Names what an operator's output lacks of its source. A still picture is taken from it, and is no copy of it. */
export function lostByOperator(plan: CommandPlan, output: MediaFacts, mapping?: StreamMapping): Warning[] {
  const { facts } = plan.source;
  const [picture, madePicture] = [mainVideo(videoStreams(facts)), mainVideo(videoStreams(output))];
  if (isStill(output)) return [];
  const pairs = pairsOf(facts, output, mapping);
  const ledger = new Ledger(facts);
  for (const { stream } of pairs) ledger.note(stream, "kept");
  if (plan.output.contentType.startsWith("audio/"))
    for (const video of videoStreams(facts)) ledger.note(video, "left out: the output is audio");
  ledger.dropRest(() => "the preset's arguments leave it out");
  const chapters = facts.chapters.length - output.chapters.length;
  if (chapters > 0)
    ledger.warn("CHAPTERS_DROPPED", `dropped ${chapters} of the ${facts.chapters.length} chapters`);
  return [
    ...ledger.close().warnings,
    ...(picture && madePicture ? lostOfPicture(picture, madePicture) : []),
    ...pairs.flatMap(({ stream, made }) => (made ? lostOfTrack(stream, made) : [])),
    ...lostTags(facts, output, "tags that the output lacks"),
  ];
}
