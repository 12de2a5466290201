import { resolveRecipe } from "@ffleet/job";
import {
  evenSpans,
  examine,
  findKeyframes,
  isEmbedded,
  keyframeSpans,
  makePlan,
  pictureSeconds,
  renditionNames,
  type SegmentSpan,
  type Stream,
  segmentSeconds,
  soundSeconds,
  type WebPlan,
} from "@ffleet/transcode";
import { convertOptions, type Entry, hasSegments } from "../catalog/entry.ts";
import type { Processes } from "../processes.ts";
import type { Track } from "../types.ts";
import { labelTracks } from "./languages.ts";
import { SharedWork } from "./shared-work.ts";
import type { SubtitleFile } from "./subtitle-files.ts";
import { toolsInTurn } from "./tools.ts";

/** Cues lie all over a file, so they are read a minute at a time. */
const cueSeconds = 60;

/** A segment that is copied costs a process, so it is not as short as one that a viewer has to wait for. */
const copySeconds = 4;

/** A player asks again for a playlist that takes too long, and the search for keyframes must not begin anew then. */
const retryMs = 5000;

/** What a stream is cut from. */
export interface Media {
  plan: WebPlan;
  seconds: number;
  /** The fleet encodes its picture. Otherwise that is copied from the file. */
  isEncoded: boolean;
  /** Of the picture's segments. */
  spans(signal: AbortSignal): Promise<SegmentSpan[]>;
}

/** Probes a video's source or its MP4. Undefined for one that does not state its length. */
export async function openMedia(
  processes: Processes,
  entry: Entry,
  path: string,
  signal: AbortSignal,
): Promise<Media | undefined> {
  const tools = await toolsInTurn(processes, "brief", signal);
  const isSource = path === entry.source;
  const { audioLanguage } = entry.options;
  const isEncoded = isSource && hasSegments(entry);
  // As it is seekable, only its first minute is read.
  const options = isEncoded
    ? convertOptions(entry)
    : { audioLanguage: entry.output && audioLanguage, seekable: true };
  const recipe = resolveRecipe({ preset: "web", options });
  const source = await examine(tools, path, [recipe]);
  const plan = makePlan({ source, recipe }, tools.installation) as WebPlan;
  if (plan.mediaSeconds === undefined) return undefined;
  const seconds = pictureSeconds(plan);
  const search = new SharedWork<SegmentSpan[]>({ graceMs: retryMs });
  let known = isEncoded ? evenSpans(seconds, segmentSeconds) : undefined;
  async function findSpans(abandoned: AbortSignal): Promise<SegmentSpan[]> {
    const keyframes = await findKeyframes(await toolsInTurn(processes, "long", abandoned), plan);
    return (known = keyframeSpans(keyframes, seconds, copySeconds));
  }
  const spans = async (signal: AbortSignal) => known ?? search.wait(path, signal, findSpans);
  return { plan, seconds: plan.mediaSeconds, isEncoded, spans };
}

/** A stream's renditions, each under the name that its playlist and its segments have. */
export function renditionsOf({ plan, seconds }: Media, files: SubtitleFile[]) {
  const names = renditionNames(plan);
  const soundLabels = labelTracks(plan.audio.map(({ stream }) => stream));
  const sounds = plan.audio.map((track, n) => ({
    ...(soundLabels[n] as Track),
    name: names.audio[n] ?? "",
    track,
    spans: evenSpans(seconds, soundSeconds),
  }));
  const texts: (SubtitleFile | Stream)[] = [...files, ...plan.subtitles.filter(isEmbedded)];
  const textLabels = labelTracks(texts);
  const subtitles = texts.map((text, n) => ({
    ...(textLabels[n] as Track),
    name: "path" in text ? `subtitlefile${n}` : `subtitles${text.index}`,
    text,
    spans: evenSpans(seconds, "path" in text ? seconds : cueSeconds),
  }));
  return { picture: names.video[0] ?? "", sounds, subtitles };
}

export type Renditions = ReturnType<typeof renditionsOf>;
