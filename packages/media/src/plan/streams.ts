import { FleetError, Unsupported } from "@ffleet/job";
import { withJoinedChannels } from "../audio/split-channels.ts";
import {
  type AudioStream,
  alphaDecoders,
  audioStreams,
  isSecondary,
  type MediaFacts,
  pictureStreams,
  type VideoStream,
  videoStreams,
} from "../probe/facts.ts";
import { type Ledger, nameOf } from "./ledger.ts";
import type { Abilities, Range, Source } from "./plan.ts";
import { statedSeconds } from "./range.ts";

/** What each step of planning works from. */
export interface PlanContext {
  source: Source;
  abilities: Abilities;
  ledger: Ledger;
  range?: Range;
}

function whyUnusable(stream: AudioStream | VideoStream, { source, abilities, range }: PlanContext) {
  if (!abilities.decoders.has(stream.codec)) return "ffmpeg has no decoder for it";
  const isDescribed =
    stream.kind === "audio"
      ? stream.channels > 0 && stream.sampleRate > 0
      : stream.width > 0 && stream.pixelFormat !== "unknown";
  if (!isDescribed) return "nothing in it decodes";
  if (stream.kind === "audio" && source.facts.seconds === 0) return "it is empty";
  if (stream.kind === "video" && stream.dolbyVisionProfile === 5) {
    return "Dolby Vision profile 5 has no base layer in ordinary colours";
  }
  if (range && statedSeconds(stream, source.facts, range) === 0)
    return "it has nothing in the part that start and duration select";
  return undefined;
}

export function isUsable(stream: AudioStream | VideoStream, context: PlanContext): boolean {
  return whyUnusable(stream, context) === undefined;
}

/** No ffmpeg decodes these, so no other host would do better. New phones and broadcasts add them beside AAC. */
const undecodable = ["unknown", "apple_apac", "ac4", "mpegh_3d_audio"];

const mayDecode = ({ codec }: AudioStream | VideoStream) => !undecodable.includes(codec);

/** The main picture or sound is not given up for want of a decoder that another host may have. */
function requireDecoder(name: string | undefined, { abilities }: PlanContext): void {
  if (name === undefined || abilities.decoders.has(name)) return;
  throw new Unsupported(`this host's ffmpeg lacks the ${name} decoder`, [`decoder ${name}`]);
}

function usable<S extends AudioStream | VideoStream>(streams: S[], context: PlanContext): S[] {
  return streams.filter((stream) => {
    const why = whyUnusable(stream, context);
    if (why) context.ledger.drop(stream, why);
    return !why;
  });
}

function noUsableStream(kind: "audio" | "video", context: PlanContext): FleetError {
  const { facts } = context.source;
  const streams = kind === "audio" ? audioStreams(facts) : videoStreams(facts);
  const reasons = streams.map((stream) => `${nameOf(stream)}: ${whyUnusable(stream, context)}`);
  const onlyArt = kind === "video" && pictureStreams(facts).length > 0 ? ", only cover art" : "";
  const message = reasons.length > 0 ? `no usable ${kind}; ${reasons.join("; ")}` : `no ${kind}${onlyArt}`;
  return new FleetError("NO_USABLE_STREAM", `the input has ${message}`);
}

/** The ISO 639-1 code where there is one, so that "de", "deu" and "ger" are one language. */
export function shortLanguage(code: string): string {
  return new Intl.Locale(code.replace(/-.*/, "")).language ?? code;
}

function speaks({ language: own }: AudioStream, language: string | undefined): boolean {
  return language !== undefined && own !== undefined && shortLanguage(own) === shortLanguage(language);
}

/** The stream in the language asked for, that is no narration or commentary, and that is the default; in that order. */
function mainAudio(streams: AudioStream[], language: string | undefined): AudioStream | undefined {
  const rank = (stream: AudioStream) =>
    4 * Number(speaks(stream, language)) + 2 * Number(!isSecondary(stream)) + Number(stream.isDefault);
  return streams.toSorted((a, b) => rank(b) - rank(a))[0];
}

/** The usable audio streams, and those that the job has `added`, with the main one first. */
export function chooseAudio(
  context: PlanContext,
  language?: string,
  added: AudioStream[] = [],
): AudioStream[] {
  const { source, ledger } = context;
  const all = audioStreams(source.facts);
  requireDecoder(mainAudio(all.filter(mayDecode), language)?.codec, context);
  const streams = [...withJoinedChannels(usable(all, context), ledger), ...added];
  if (language !== undefined && !streams.some((stream) => speaks(stream, language))) {
    ledger.warn("LANGUAGE_NOT_FOUND", `no usable audio track has the language "${language}"`);
  }
  const first = mainAudio(streams, language);
  return first ? [first, ...streams.filter((stream) => stream !== first)] : [];
}

export function requireAudio(context: PlanContext): AudioStream {
  const [stream] = chooseAudio(context);
  if (!stream) throw noUsableStream("audio", context);
  return stream;
}

/** Whether it is a few stills or a short preview beside another stream, as in a motion photo. */
function isBeside(stream: VideoStream, other: VideoStream): boolean {
  const secondsOf = ({ extent, seconds }: VideoStream) =>
    extent ? extent.end - extent.start : (seconds ?? NaN);
  const framesOf = (one: VideoStream) =>
    one.extent?.packets ?? one.frameCount ?? secondsOf(one) * one.frameRate;
  const frames = framesOf(stream);
  return framesOf(other) > 4 * frames && (frames <= 5 || secondsOf(other) > 4 * secondsOf(stream));
}

/** Of the video streams that are films, the default one, else the largest. */
export function mainVideo(streams: VideoStream[]): VideoStream | undefined {
  const area = ({ width, height }: VideoStream) => width * height;
  return streams
    .filter((stream) => !streams.some((other) => isBeside(stream, other)))
    .sort((a, b) => Number(b.isDefault) - Number(a.isDefault) || area(b) - area(a))[0];
}

export function requireVideo(context: PlanContext): VideoStream {
  const all = videoStreams(context.source.facts);
  requireDecoder(mainVideo(all.filter(mayDecode))?.codec, context);
  const stream = mainVideo(usable(all, context));
  if (!stream) throw noUsableStream("video", context);
  if (stream.alpha === "beside") requireDecoder(alphaDecoders[stream.codec], context);
  return stream;
}

/** Seconds from the start of the file to the start of a stream. */
export function delayOf(stream: AudioStream | VideoStream, facts: MediaFacts): number {
  return Math.max(0, (stream.start ?? facts.start) - facts.start);
}
