import type { ResolvedOptions } from "@ffleet/job";
import { loudnessTarget } from "../loudness/level.ts";
import { chapterComments, mp4ChapterArguments } from "../plan/chapters.ts";
import { audioCost, withMemory } from "../plan/cost.ts";
import type { AudioPlan, AudioTrack, Source } from "../plan/plan.ts";
import { chaptersIn, statedSeconds } from "../plan/range.ts";
import { type Context, delayOf, requireAudio } from "../plan/streams.ts";
import { levelTags, tagArguments, tagRemovals } from "../plan/tags.ts";
import { type AudioStream, videoStreams } from "../probe/facts.ts";
import { coverMemory, planCover } from "./cover.ts";
import { formats } from "./formats.ts";
import { startingAtZero } from "./start.ts";
import { planAudioTrack } from "./track.ts";

type Options = ResolvedOptions<"audio"> | ResolvedOptions<"podcast">;

function planTrack(stream: AudioStream, options: Options, context: Context): AudioTrack {
  const { range, source } = context;
  const mustEncode =
    ("loudness" in options && "its level is set") ||
    (range && "a copy cannot be cut exactly") ||
    (delayOf(stream, source.facts) > 0.05 && "it starts late") ||
    undefined;
  const track = planAudioTrack(stream, { ...options, mustEncode }, context);
  if (!track.encoder) return track;
  // Trimmed here, not by -t alone, so that a loudness meter hears nothing from beyond the range.
  const trim = range?.duration === undefined ? [] : [`atrim=end=${range.duration.toFixed(6)}`];
  return { ...track, filters: [...trim, startingAtZero(stream, context), ...track.filters] };
}

function metadata(stream: AudioStream, options: Options, context: Context): string[] {
  const { source, range, ledger } = context;
  const { facts } = source;
  const how = formats[options.format].chapters;
  const chapters = chaptersIn(facts, range);
  if (!how && chapters.length > 0) {
    ledger.warn(
      "CHAPTERS_DROPPED",
      `dropped ${chapters.length} chapters: ${options.format} cannot hold them`,
    );
  }
  // Ogg keeps a file's tags on its stream.
  const isOgg = facts.container === "ogg";
  return [
    ["-map_metadata:g", isOgg ? `0:s:${stream.index}` : "0:g"],
    tagRemovals(isOgg ? stream.tags : facts.tags, ledger, "loudness" in options ? levelTags : undefined),
    tagArguments({ ...options.tags, ...(how === "comments" && chapterComments(chapters)) }),
    how === "track" ? mp4ChapterArguments(context) : ["-map_chapters", how === "id3" ? "0" : "-1"],
  ].flat();
}

/** The `audio` and `podcast` presets. */
export function planAudio(context: Context, options: Options, givenCover?: Source): AudioPlan {
  const { source, range, ledger } = context;
  const { format } = options;
  const stream = requireAudio(context);
  const track = planTrack(stream, options, context);
  const cover = planCover(context, format, givenCover);
  const muxing = [...metadata(stream, options, context), ...formats[format].muxing];
  for (const video of videoStreams(source.facts)) ledger.note(video, "left out: the output is audio");
  ledger.dropRest(({ kind }) => {
    if (kind === "audio") return "the output holds one audio track";
    return kind === "picture" && cover ? "the output holds one cover" : `${format} cannot hold it`;
  });

  const mediaSeconds = statedSeconds(stream, source.facts, range);
  const cost = withMemory(audioCost([track], mediaSeconds), cover ? coverMemory(cover) : 0);
  const loudness = "loudness" in options ? loudnessTarget(options, track) : undefined;
  const { summary, warnings } = ledger.close();
  if (loudness) {
    summary.push(`loudness: measured, then set to ${loudness.loudness} LUFS under ${loudness.truePeak} dBTP`);
  }
  return {
    kind: "audio",
    action: track.encoder ? "transcode" : "remux",
    mediaSeconds,
    summary,
    warnings,
    // Reaching a loudness can take several encodes.
    cost: loudness ? { ...cost, cpuPerSecond: cost.cpuPerSecond * 3 } : cost,
    source,
    range,
    audio: [track],
    subtitles: [],
    cover,
    loudness,
    output: { name: `output.${format}`, contentType: formats[format].contentType, muxing },
  };
}
