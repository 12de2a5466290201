import { FleetError, hasCode, messageOf, type ResolvedOptions } from "@ffleet/job";
import { openSource } from "../command/input.ts";
import type { Piece } from "../episode/piece.ts";
import type { AudioPlan } from "../episode/plan.ts";
import { type LabelFiles, planLabels } from "../labels/plan-labels.ts";
import { loudnessTarget } from "../loudness/level.ts";
import { audioCost, withMemory } from "../plan/cost.ts";
import { Ledger, nameOf } from "../plan/ledger.ts";
import type { AudioTrack, Source } from "../plan/plan.ts";
import { showSeconds, statedSeconds } from "../plan/range.ts";
import { delayOf, type PlanContext, requireAudio } from "../plan/streams.ts";
import { type AudioStream, videoStreams } from "../probe/facts.ts";
import { fileOf } from "../timeline/timeline.ts";
import { coverMemory, planCover } from "./cover.ts";
import { formats } from "./formats.ts";
import type { Polarity } from "./polarity.ts";
import { cutBeforeRange, startingAtZero } from "./start.ts";
import { type AudioWish, planAudioTrack } from "./track.ts";

type Options = ResolvedOptions<"audio" | "podcast">;

/** What has been read of the files that the options name. */
export interface AudioFiles extends LabelFiles {
  cover?: Source;
  intro?: Source;
  outro?: Source;
  /** Of each piece that is mixed down to mono. */
  polarities?: Partial<Record<Piece["role"], Polarity>>;
}

function whyNotCopied(
  stream: AudioStream,
  options: Options,
  { range, source }: PlanContext,
): string | undefined {
  if ("loudness" in options) return "its loudness is to be changed";
  if (source.timeline) return "it is edited";
  if (source.facts.joins) return "it is several files end to end";
  if (range || options.trimSilence) return "a copy cannot be cut exactly";
  if (options.intro || options.outro) return "an intro or outro is added";
  return delayOf(stream, source.facts) > 0.05 ? "it starts late" : undefined;
}

function planTrack(stream: AudioStream, wish: AudioWish, context: PlanContext): AudioTrack {
  const { range } = context;
  const track = planAudioTrack(stream, wish, context);
  if (!track.encoder) return track;
  // Trimmed here, not by -t alone, so that a loudness meter hears nothing from beyond the range.
  const trim = range?.duration === undefined ? [] : [`atrim=end=${range.duration.toFixed(6)}`];
  return {
    ...track,
    filters: [...cutBeforeRange(stream, context), ...trim, startingAtZero(stream, context), ...track.filters],
  };
}

/** An intro or an outro, in the episode's rate and channels. */
function planBumper(
  role: "intro" | "outro",
  source: Source,
  wish: AudioWish,
  { abilities, ledger }: PlanContext,
): Piece {
  const context = { source, abilities, ledger: new Ledger(source.facts) };
  try {
    const stream = requireAudio(context);
    if (stream.channels > (wish.channels ?? 0) && wish.isChannelsChosen) {
      const message = `the ${stream.channels} channels of the ${role} were mixed down to the episode's ${wish.channels}`;
      ledger.warn("CHANNELS_REDUCED", message);
    }
    const { filters } = planTrack(stream, wish, context);
    const corrections = context.ledger.close().warnings.filter(({ code }) => code === "PHASE_CORRECTED");
    for (const { code, message } of corrections)
      ledger.warn(code, message.replace(nameOf(stream), `the ${role}`));
    return { role, source, input: openSource(source), stream, filters };
  } catch (error) {
    if (!hasCode(error, "NO_USABLE_STREAM")) throw error;
    throw new FleetError("NO_USABLE_STREAM", messageOf(error).replace("the input", `the ${role}`));
  }
}

function summarise({ loudness, trimsSilence, chapters }: AudioPlan, files: AudioFiles): string[] {
  const joined = (["intro", "outro"] as const).flatMap((role) => {
    const seconds = files[role]?.facts.seconds;
    return seconds === undefined ? [] : `${role}: ${showSeconds(seconds)}, matched to the episode's loudness`;
  });
  return [
    trimsSilence && "silence: measured, then taken off both ends",
    loudness?.leveler && "speakers: measured, then brought to one level",
    loudness && `loudness: measured, then set to ${loudness.loudness} LUFS under ${loudness.truePeak} dBTP`,
    ...joined,
    chapters.length > 0 && `chapters: ${chapters.length}`,
  ].filter((line) => typeof line === "string");
}

/** The `audio` and `podcast` presets. */
export function planAudio(context: PlanContext, options: Options, files: AudioFiles = {}): AudioPlan {
  const { source, range, ledger } = context;
  const { format } = options;
  const stream = requireAudio(context);
  const mustEncode = whyNotCopied(stream, options, context);
  const { polarities = {} } = files;
  const track = planTrack(
    stream,
    { ...options, mustEncode, isThrifty: true, polarity: polarities.episode },
    context,
  );
  const { sampleRate, channels } = track;
  const wish = { format, sampleRate, channels, mustEncode, isChannelsChosen: options.channels === undefined };
  const bumper = (role: "intro" | "outro") =>
    files[role] ? [planBumper(role, files[role], { ...wish, polarity: polarities[role] }, context)] : [];
  const episode: Piece = { role: "episode", source, stream, filters: track.filters };
  const pieces = [...bumper("intro"), episode, ...bumper("outro")];
  const cover = planCover({ ...context, source: fileOf(source) }, format, files.cover);
  const { tags, chapters, id3Notes } = planLabels(context, stream, options, files);
  for (const video of videoStreams(source.facts)) ledger.note(video, "left out: the output is audio");
  ledger.dropRest(({ kind }) => {
    if (kind === "audio") return "the output holds one audio track";
    return kind === "picture" && cover ? "the output holds one cover" : `${format} cannot hold it`;
  });

  const mediaSeconds = statedSeconds(stream, source.facts, range);
  const pictures = [cover, ...chapters.map(({ picture }) => picture)];
  const pictureBytes = pictures.map((picture) => (picture && "stream" in picture ? coverMemory(picture) : 0));
  const cost = withMemory(audioCost([track], mediaSeconds), Math.max(...pictureBytes));
  const loudness = "loudness" in options ? loudnessTarget(options, track) : undefined;
  const plan: AudioPlan = {
    kind: "audio",
    action: track.encoder ? "transcode" : "remux",
    format,
    mediaSeconds,
    ...ledger.close(),
    // Reaching a loudness can take several encodes.
    cost: loudness ? { ...cost, cpuPerSecond: cost.cpuPerSecond * 3 } : cost,
    source,
    range,
    audio: [track],
    subtitles: [],
    pieces,
    trimsSilence: options.trimSilence,
    loudness,
    isBitrateSet: options.bitrate !== undefined,
    cover,
    chapters,
    id3Notes,
    output: {
      name: `output.${format}`,
      contentType: formats[format].contentType,
      muxing: [...tags, ...formats[format].muxing],
    },
  };
  return { ...plan, summary: [...plan.summary, ...summarise(plan, files)] };
}
