import { FleetError, type Warning } from "@ffleet/job";
import { nameOf } from "../plan/ledger.ts";
import type { Plan } from "../plan/plan.ts";
import { isRemoved } from "../plan/tags.ts";
import { captionData, type MediaFacts, type Stream, videoStreams } from "../probe/facts.ts";
import { streamOf } from "../subtitles/cue.ts";
import { keepsCaptions } from "../video/tracks.ts";
import { pairUp } from "./lengths.ts";

// Whatever the source has is in the output, is dropped on purpose by a list below, or is named in a warning.

/** Side data that a conversion applies, or that describes only the source's encoding. */
const spentSideData = new RegExp(
  [
    "display-?matrix|cropping|mastering|content-light|dovi|dolby|hdr|ambient|icc-profile|palette|film-grain",
    "cpb|unregistered|timecode|panscan|active-format|gop|qp-table|motion-vector|encoding-param|view-id|exif",
    "skip-samples|replay-?gain|audio-service|matrix-?encoding|downmix|metadata-relevant",
  ].join("|"),
);

/** Tags about the file, or about the device and program that made it. */
const technicalTags = new RegExp(
  [
    "^(com|org)[.]|^(can|has|last)[a-z]|^(wm|is|video|audio|device|product|company|application|toolkit)",
    "time|date|uid|_ul$|version|encod|writ|software|creator|make|model|firmware|rate$|size$|format",
    "language|aspect|buffer|package|handler|vendor|server|playback|gapless|itun|media_type|hd_video",
  ].join("|"),
  "i",
);

/** Throws VERIFY_FAILED for a stream of the source that is neither in the output nor named in a warning. */
export function checkEveryStream({ source: { facts }, video, audio, subtitles, warnings }: Plan): void {
  const kept = [
    ...(video ? [video.stream] : []),
    ...audio.map(({ stream }) => stream),
    ...subtitles.flatMap((track) => streamOf(track) ?? []),
  ];
  const indexes = kept.flatMap((stream) => ("parts" in stream && stream.parts ? stream.parts : stream.index));
  const kinds = video ? ["video", "audio", "subtitle"] : ["audio"];
  const lost = facts.streams
    .filter(({ kind, index }) => kinds.includes(kind) && !indexes.includes(index))
    .find((stream) => !warnings.some(({ message }) => message.includes(nameOf(stream))));
  if (lost)
    throw new FleetError(
      "VERIFY_FAILED",
      `${nameOf(lost)} is missing from the output, and no warning names it`,
    );
}

function dropped(names: string[], of: string): Warning[] {
  return names.length > 0
    ? [{ code: "METADATA_DROPPED", message: `dropped ${of}: ${names.join(", ")}` }]
    : [];
}

/** Names the picture's side data that the output lacks, such as a projection. */
export function lostSideData({ video }: Plan, output: MediaFacts): Warning[] {
  // They show only on decoded frames.
  const captions = video && keepsCaptions(video) ? [captionData] : [];
  const made = [...captions, ...videoStreams(output).flatMap(({ sideData = [] }) => sideData)];
  const lost = video?.stream.sideData?.filter((name) => !spentSideData.test(name) && !made.includes(name));
  return dropped(lost ?? [], "side data of the picture");
}

/** Names the flags and tags that an MP4 lacks. */
export function lostLabels(plan: Plan, output: MediaFacts): Warning[] {
  const texts = output.streams.filter(({ kind }) => kind === "subtitle");
  const pairs = [
    ...pairUp(plan, output).map(({ track, made }) => ({ stream: track.stream, made })),
    ...plan.subtitles.flatMap((track, n) => {
      const stream = streamOf(track);
      return stream ? { stream, made: texts[n] } : [];
    }),
  ];
  const flagsOf = (stream: Stream | undefined): string[] =>
    stream && stream.kind !== "video"
      ? [...(stream.roles ?? []), ...(stream.isForced ? ["forced"] : [])]
      : [];
  const flags = pairs.flatMap(({ stream, made }) =>
    dropped(
      flagsOf(stream).filter((flag) => !flagsOf(made).includes(flag)),
      `flags of ${nameOf(stream)}`,
    ),
  );

  const made = Object.keys(output.tags).map((name) => name.toLowerCase());
  const tags = Object.entries(plan.source.facts.tags)
    .filter(([name, value]) => value !== "" && !isRemoved(name) && !technicalTags.test(name))
    // QuickTime repeats a tag under its language.
    .map(([name]) => name.toLowerCase().replace(/-[a-z]{3}$/, ""))
    .filter((name) => !made.includes(name))
    // A name is a stranger's text.
    .map((name) => name.replace(/[^\p{L}\p{N} ._-]/gu, "?").slice(0, 40));
  return [...flags, ...dropped([...new Set(tags)].slice(0, 20), "tags that MP4 cannot hold")];
}
