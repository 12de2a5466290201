import { type Ledger, nameOf } from "../plan/ledger.ts";
import type { AudioStream } from "../probe/facts.ts";
import { tagOf } from "../probe/parse.ts";

// Broadcast and editing masters store each channel as a mono stream of its own. Left apart, only one would play.

export const joinedLayouts: Record<number, { name: string; channels: string[] }> = {
  2: { name: "stereo", channels: ["FL", "FR"] },
  6: { name: "5.1", channels: ["FL", "FR", "FC", "LFE", "BL", "BR"] },
};

/** Its place in 5.1, if its file says. ffprobe words that as "1 channels (FL)", "FL" or, for the centre, "mono". */
function placeOf({ layout = "" }: AudioStream): number {
  const name = /\b(?:[FBSD][LR]|LFE)\b/.exec(layout)?.[0].replace("S", "B").replace("D", "F") ?? "FC";
  return joinedLayouts[6]?.channels.indexOf(name) ?? -1;
}

/** A title without the words and numbers that only name a channel. */
function programmeOf({ tags }: AudioStream): string {
  const channelWords =
    /\b(left|right|[lr][st]?|c|cent(er|re)|lfe|surround|mono|audio|track|channel|ch|a)\d*\b|[^\p{L}]/giu;
  return (tagOf(tags, "title") ?? "").replace(channelWords, "");
}

function isSibling(stream: AudioStream, other: AudioStream): boolean {
  const kindOf = (one: AudioStream) =>
    String([one.codec, one.sampleRate, one.language, one.roles, programmeOf(one)]);
  const isAsLong = Math.abs((stream.seconds ?? 0) - (other.seconds ?? 0)) < 0.1;
  return (
    other.channels === 1 && other.codec.startsWith("pcm_") && kindOf(stream) === kindOf(other) && isAsLong
  );
}

/** The streams that make one track with the first of these, in the order of its channels. */
function channelsOf(run: AudioStream[]): AudioStream[] {
  const six = run.slice(0, 6).sort((a, b) => placeOf(a) - placeOf(b));
  if (six.length === 6 && six.every((stream, n) => placeOf(stream) === n)) return six;
  const pair = run.slice(0, 2);
  return String(pair.map(placeOf)) === "1,0" ? pair.toReversed() : pair;
}

/** Joins uncompressed mono streams that nothing tells apart: into 5.1 where they are so labelled, else into pairs. */
export function withJoinedChannels(streams: AudioStream[], ledger: Ledger): AudioStream[] {
  const [first] = streams;
  if (!first) return [];
  const end = streams.findIndex((other) => !isSibling(first, other));
  const parts = channelsOf(end < 0 ? streams : streams.slice(0, end));
  const layout = joinedLayouts[parts.length]?.name;
  if (!layout) return [first, ...withJoinedChannels(streams.slice(1), ledger)];
  for (const part of parts) ledger.note(part, `joined to ${nameOf(first)}, as a channel of ${layout}`);
  const joined = { ...first, channels: parts.length, layout, parts: parts.map(({ index }) => index) };
  return [joined, ...withJoinedChannels(streams.slice(parts.length), ledger)];
}
