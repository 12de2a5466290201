import { FleetError, type Warning } from "@ffleet/job";
import { entersMidStream } from "../command/input.ts";
import { nameOf } from "../plan/ledger.ts";
import type { AudioTrack, Plan, VideoTrack } from "../plan/plan.ts";
import { showSeconds, statedSeconds } from "../plan/range.ts";
import { audioStreams, type Extent, type MediaFacts, type Stream, videoStreams } from "../probe/facts.ts";
import type { PacketTally } from "../probe/packets.ts";
import { CopyFailed, copiesOf } from "./copies.ts";
import type { Damage } from "./damage.ts";

/** A planned track, and the stream that the output has for it. */
export interface Pair {
  track: VideoTrack | AudioTrack;
  made: Stream | undefined;
}

/** Codecs pad and trim a frame or two at each end. */
function slackFor(stream: Stream): number {
  if (stream.kind === "audio") return Math.max(0.12, 3072 / stream.sampleRate);
  return stream.kind === "video" ? Math.max(0.12, 2 / stream.frameRate) : 0;
}

/** More than "a few damaged frames". */
export const mostLost = 0.1;

/** Their stated length is exact. Those of TS, AVI and ASF are estimates, or are often wrong in whole files. */
const exactContainers = ["mov", "matroska", "flac", "mp3", "wv", "ape", "tta", "caf", "mxf"];

export function pairUp({ video, audio }: Pick<Plan, "video" | "audio">, output: MediaFacts): Pair[] {
  const [videos, audios] = [videoStreams(output), audioStreams(output)];
  return [
    ...(video?.renditions.map((_, n) => ({ track: video, made: videos[n] })) ?? []),
    ...audio.map((track, n) => ({ track, made: audios[n] })),
  ];
}

/** Whether every stream is as long as the input says it should be. If not, only its packets can tell why. */
export function matchesStatedLengths(plan: Plan, output: MediaFacts): boolean {
  return pairUp(plan, output).every(({ track: { stream, padding = 0 }, made }) => {
    const stated = statedSeconds(stream, plan.source.facts, plan.range);
    if (stated === undefined || !made?.seconds) return false;
    return Math.abs(made.seconds - padding - stated) <= slackFor(stream);
  });
}

/** Throws INPUT_TRUNCATED if an input's packets end before the time that its header promises. */
export function checkInputIsWhole(
  { container, start, seconds }: MediaFacts,
  { end }: Pick<PacketTally, "end">,
  { errors }: Damage,
): void {
  if (seconds === undefined || !exactContainers.includes(container)) return;
  // A whole MP4 can outlast its packets, by a held last frame or a chapter track. A cut one draws complaints.
  if (container === "mov" && errors === 0) return;
  const found = Math.max(0, end - start);
  // A video's last frame may have no duration of its own.
  const slack = container === "mov" || container === "matroska" ? 0.5 : 0.12;
  if (found >= seconds - slack) return;
  const message = `it should last ${showSeconds(seconds)} but ends after ${showSeconds(found)}`;
  throw new FleetError("INPUT_TRUNCATED", `the input is cut short: ${message}`);
}

/** The plan without the audio tracks that turned out to hold no packets, which muxers leave out. */
export function withoutEmptyTracks<P extends Plan>(plan: P, output: MediaFacts, tally: PacketTally): P {
  if (!plan.video || audioStreams(output).length === plan.audio.length) return plan;
  const empty = plan.audio.filter(({ stream }) => !tally.extents.has(stream.index));
  const dropped = empty.map(
    ({ stream }): Warning => ({ code: "STREAM_DROPPED", message: `dropped ${nameOf(stream)}: it is empty` }),
  );
  const audio = plan.audio.filter((track) => !empty.includes(track));
  return { ...plan, audio, warnings: [...plan.warnings, ...dropped] };
}

/** The copied streams that ffmpeg complained of so often that they may be dead. Only decoding them can tell. */
export function doubtfulCopies(plan: Plan, tally: PacketTally, { errors }: Damage): Stream[] {
  return copiesOf(plan).filter(({ index }) => errors > (tally.extents.get(index)?.packets ?? 0) * mostLost);
}

/** A copy brings along the packets that its source holds and does not show. */
function checkCopyLength(
  stream: Stream,
  seconds: number,
  { source: { facts }, range }: Plan,
  extent: Extent,
): void {
  const stated = statedSeconds(stream, facts, range) ?? 0;
  // An MP4 states what its edit list shows.
  const due =
    facts.container === "mov" && stated ? stated : Math.max(stated, extent.end - extent.start, extent.stated);
  if (seconds <= due + slackFor(stream)) return;
  const problem = `the copy of ${nameOf(stream)} came out ${showSeconds(seconds)} long, not ${showSeconds(due)}`;
  throw new CopyFailed(stream, problem);
}

/** What the input has of a stream. Throws if that is nothing, or if much of it did not decode. */
export function decodedExtent(
  stream: Stream,
  tally: PacketTally,
  lostPackets: Damage["lostPackets"],
): Extent {
  const extent = tally.extents.get(stream.index);
  if (!extent) throw new FleetError("NO_USABLE_STREAM", `${nameOf(stream)} holds nothing to convert`);
  const lost = lostPackets[stream.index] ?? 0;
  if (lost <= Math.max(3, extent.packets * mostLost)) return extent;
  const message = `${lost} of the ${extent.packets} packets of ${nameOf(stream)} do not decode`;
  throw new FleetError("VERIFY_FAILED", message);
}

/** Throws VERIFY_FAILED for a stream that is dead, shorter than the input's packets for it, or far longer than the input. */
export function checkLengths(plan: Plan, output: MediaFacts, tally: PacketTally, damage: Damage): void {
  for (const { track, made } of pairUp(plan, output)) {
    const { stream, padding = 0 } = track;
    const extent = decodedExtent(stream, tally, entersMidStream(plan) ? {} : damage.lostPackets);
    // How long the last packet lasts is often unknown, or a guess.
    const expected = extent.last - extent.start + padding;
    const slack = slackFor(stream) + (damage.errors > 0 ? Math.min(1, expected * mostLost) : 0);
    const seconds = made?.seconds ?? 0;
    // HLS pads a stream to the length of the whole file, and a player holds a last frame for as long.
    const whole = Math.max(tally.end - tally.start, plan.source.facts.seconds ?? 0, extent.stated);
    const isTooLong = seconds > whole * 1.02 + padding + 1;
    if (copiesOf(plan).includes(stream)) checkCopyLength(stream, seconds, plan, extent);
    if (seconds > 0 && seconds >= expected - slack && !isTooLong) continue;
    const message = `${nameOf(stream)} came out ${showSeconds(seconds)} long, not ${showSeconds(expected)}`;
    throw new FleetError("VERIFY_FAILED", message);
  }
}
