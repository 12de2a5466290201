import { isId3v1At, isInTag, type Joins } from "../audio/joins.ts";
import {
  type AudioStream,
  type Extent,
  type MediaFacts,
  type Stream,
  type VideoStream,
  videoStreams,
} from "./facts.ts";
import { FrameIndex, tickOf } from "./frame-index.ts";
import { Pace } from "./pace.ts";
import { listArguments } from "./report.ts";

export const packetFields = ["stream_index", "pts_time", "dts_time", "duration_time", "size", "pos", "flags"];

/** Asks ffprobe to list every packet, which reads the whole file but decodes nothing. */
export const packetListArguments = listArguments("csv=p=0", `packet=${packetFields.join()}`);

/** Their clocks may jump, as where two recordings were joined. ffmpeg closes such gaps. */
export const jumpingContainers = ["mpegts", "mpeg", "ogg"];

/** In seconds. A clock has jumped if it moves by less than the first, or by more than the second. */
export const jumpBounds = [-0.5, 10] as const;
const mostJumps = 200;

/** A stream's bitrate peaks over this long, which is the length of an HLS segment. */
export const peakSeconds = 4;

/** Time counts as empty in steps of this length that hold no packet of any stream. */
export const stepSeconds = 10;

/** Each packet of AAC-LC has this many samples, whatever a container says of it. */
const aacFrame = 1024;

/** Fewer bytes between two packets are the container's own. */
const leastSkip = 4096;

interface Packet {
  decodeTime: number;
  seconds: number;
  size: number;
  /** NaN where it shares a block of the file with the packet before. */
  position: number;
}

/** What is remembered of a stream from one packet to the next. */
interface Trail {
  /** When its next packet is due. */
  next: number;
  shift: number;
  jumps: NonNullable<Extent["jumps"]>;
  /** The times of its first and its latest keyframe. */
  entry?: number;
  keyframe?: number;
  /** Where its latest packet lay, and how many bytes of all streams had been listed before it. */
  position: number;
  listed: number;
  size: number;
  bytes: number;
  /** The bytes that the container has put between its packets so far. */
  overhead: number;
  pace: Pace;
  recent: Packet[];
  recentBytes: number;
}

/** Sums up a packet list. Beyond the sums, it keeps one number for each frame of video. */
export class PacketTally {
  /** The time of the file's earliest packet, hidden or not. */
  start = Infinity;
  /** The end of the file's latest packet, window or not. */
  end = -Infinity;
  /** Those that will not decode because they are tags inside an MP3. They count for nothing else. */
  packetsInTags = 0;
  /** Of each video stream, by its index, window or not. */
  readonly frames = new Map<number, FrameIndex>();
  /** The numbers of the steps of time in which any packet begins. */
  readonly steps = new Set<number>();
  readonly #extents = new Map<number, Extent>();
  readonly #trails = new Map<number, Trail>();
  readonly #streams: Map<number, Stream>;
  readonly #mayJump: boolean;
  readonly #joins: Joins | undefined;
  readonly #window: { from: number; to: number };
  #listed = 0;
  /** The furthest packet so far, and the end of the latest part of the file in which no stream had any. */
  #furthest = { position: 0, listed: 0 };
  #skippedTo = 0;

  constructor(
    { container, streams, joins }: Pick<MediaFacts, "container" | "streams" | "joins">,
    window = { from: -Infinity, to: Infinity },
  ) {
    this.#streams = new Map(streams.map((stream) => [stream.index, stream]));
    this.#mayJump = jumpingContainers.includes(container);
    this.#joins = joins;
    this.#window = window;
    for (const stream of streams)
      if (stream.kind === "video") this.frames.set(stream.index, new FrameIndex(stream.timeBase));
  }

  /** Where the furthest packet lies in the file. */
  get lastPosition(): number {
    return this.#furthest.position;
  }

  /** By stream index; only packets inside the window count. */
  get extents(): Map<number, Extent> {
    for (const [index, extent] of this.#extents) {
      const trail = this.#trails.get(index);
      extent.rate = trail?.pace.rate;
      if (trail?.jumps.length) extent.jumps = trail.jumps;
    }
    return this.#extents;
  }

  add(line: string): void {
    const fields = line.split(",");
    const flags = fields[6];
    if (flags === undefined) return;
    const [index = 0, pts = NaN, dts = NaN, duration, size = 0, position = NaN] = fields.map(Number);
    this.#indexFrame(index, pts, dts, flags);
    this.steps.add(Math.floor((Number.isFinite(pts) ? pts : dts) / stepSeconds));
    const decodeTime = [dts, pts].find(Number.isFinite) ?? this.#trails.get(index)?.next ?? 0;
    const packet = { decodeTime, seconds: duration || 0, size, position };
    const trail = this.#trailOf(index, packet);
    const stream = this.#streams.get(index);
    const gap = decodeTime - trail.next;
    this.#reach(position);
    const unlisted = position - trail.position - (this.#listed - trail.listed);
    const unreadable = this.#isUnreadable(stream, trail, unlisted, gap) ? gap : 0;
    if (!unreadable) trail.overhead += unlisted || 0;
    if (this.#mayJump && (gap < jumpBounds[0] || gap > jumpBounds[1])) {
      trail.shift -= gap;
      if (trail.jumps.length < mostJumps)
        trail.jumps.push({ position: position || trail.position, shift: trail.shift });
    }
    this.#pass(trail, packet);
    if (this.#joins && isInTag(this.#joins, position, size)) {
      this.packetsInTags += Number(!isId3v1At(this.#joins, position));
      trail.shift -= packet.seconds;
      return;
    }

    const time = (Number.isFinite(pts) ? pts : decodeTime) + trail.shift;
    this.start = Math.min(this.start, time);
    this.end = Math.max(this.end, time + packet.seconds);
    const sinceKeyframe = time - (trail.keyframe ?? time);
    const isKeyframe = flags.includes("K") || stream?.kind === "subtitle";
    if (isKeyframe) [trail.entry, trail.keyframe] = [trail.entry ?? time, time];
    // Nothing decodes that is shown before the first keyframe, and an edit list hides the packets flagged D.
    if (time < (trail.entry ?? Infinity) || flags.includes("D")) return;
    if (time < this.#window.from || time >= this.#window.to) return;
    // MP4 ends a cue with an empty one.
    if (stream?.codec === "mov_text" && size <= 2) return;

    const extent = this.#extentOf(index, time);
    if (stream?.kind === "audio" && stream.codec === "aac" && stream.profile === "LC") {
      const due = extent.start + (extent.packets * aacFrame) / stream.sampleRate;
      extent.drift = Math.max(extent.drift, Math.abs(time - due));
    }
    if (stream?.kind !== "subtitle" || extent.packets === 0 || time > extent.last) extent.packets++;
    if (isKeyframe) extent.keyframes++;
    extent.last = Math.max(extent.last, time);
    extent.end = Math.max(extent.end, Math.min(time + packet.seconds, this.#window.to));
    extent.keyframeGap = Math.max(extent.keyframeGap, sinceKeyframe);
    extent.stated += packet.seconds;
    extent.unreadable += unreadable;
    if (stream?.kind !== "video") return;
    // Until reordered frames have filled the decoder, some containers give no decoding times.
    if (Number.isFinite(dts)) trail.pace.add(decodeTime + trail.shift);
    extent.peakBytes = Math.max(extent.peakBytes, recentBytes(trail, packet));
  }

  /** The times are listed to the microsecond, which gives back the ticks of any time base that can be cut by. */
  #indexFrame(stream: number, pts: number, dts: number, flags: string): void {
    const frames = this.frames.get(stream);
    if (!frames) return;
    const tick = tickOf(frames.timeBase);
    frames.addPacket(Math.round(pts / tick), Math.round(dts / tick), flags);
  }

  #trailOf(index: number, { decodeTime, position }: Packet): Trail {
    const trail = this.#trails.get(index) ?? {
      next: decodeTime,
      shift: 0,
      jumps: [],
      position,
      listed: 0,
      size: 0,
      bytes: 0,
      overhead: 0,
      pace: new Pace(),
      recent: [],
      recentBytes: 0,
    };
    this.#trails.set(index, trail);
    return trail;
  }

  #extentOf(index: number, time: number): Extent {
    const extent = this.#extents.get(index) ?? emptyExtent(time);
    this.#extents.set(index, extent);
    return extent;
  }

  #reach(position: number): void {
    const { position: before, listed } = this.#furthest;
    if (!(position > before)) return;
    if (position - before - (this.#listed - listed) > leastSkip) this.#skippedTo = position;
    this.#furthest = { position, listed: this.#listed };
  }

  #pass(trail: Trail, { decodeTime, seconds, size, position }: Packet): void {
    if (Number.isFinite(position)) [trail.position, trail.listed] = [position, this.#listed];
    trail.next = decodeTime + seconds;
    trail.size = size;
    trail.bytes += size;
    this.#listed += size;
  }

  /** A pause in a stream takes no room in its file. A span that was overwritten does, and yields no packets. */
  #isUnreadable(stream: Stream | undefined, trail: Trail, unlisted: number, gap: number): boolean {
    const extent = stream && this.#extents.get(stream.index);
    if (!extent || gap < 0.2 || (stream.kind !== "audio" && stream.kind !== "video")) return false;
    const share = gap / Math.max(extent.end - extent.start, gap / 100);
    const least = Math.max(leastSkip, (share * (trail.bytes - trail.size)) / 3);
    // A parser of sound makes one huge packet of all that lies before the next header.
    const isSwallowed =
      stream.kind === "audio" && trail.size > Math.max(least, (4 * trail.bytes) / extent.packets);
    // MPEG streams list a packet only when the next begins, so its neighbours in the file may have been listed before.
    const isSkipped = this.#skippedTo > trail.position;
    return isSwallowed || (isSkipped && unlisted > least + 1.5 * share * Math.max(0, trail.overhead));
  }
}

function emptyExtent(time: number): Extent {
  const sums = { packets: 0, stated: 0, keyframes: 0, keyframeGap: 0, unreadable: 0, drift: 0, peakBytes: 0 };
  return { start: time, last: time, end: time, ...sums };
}

/** What the packets of a stream that ffleet makes up would show. They come at even times, and each is a keyframe. */
export function evenExtent(stream: AudioStream | VideoStream, start: number, end: number): Extent {
  const step = stream.kind === "audio" ? aacFrame / stream.sampleRate : 1 / stream.frameRate;
  const packets = Math.round((end - start) / step);
  const times = { last: end - step, end, stated: end - start, keyframeGap: step };
  return { ...emptyExtent(start), ...times, packets, keyframes: packets };
}

function recentBytes(trail: Trail, packet: Packet): number {
  const { recent } = trail;
  recent.push(packet);
  trail.recentBytes += packet.size;
  const isOld = ({ decodeTime }: Packet) => Math.abs(packet.decodeTime - decodeTime) >= peakSeconds;
  // The count bounds a stream whose clock stands still.
  while (recent.length > 4096 || isOld(recent[0] ?? packet)) trail.recentBytes -= recent.shift()?.size ?? 0;
  return trail.recentBytes;
}

/** The facts with each stream's start and length as its packets show them. */
export function withLengthsOf(
  facts: MediaFacts,
  extentOf: (stream: Stream) => Extent | undefined,
): MediaFacts {
  const streams = facts.streams.map((stream) => {
    const extent = extentOf(stream);
    return { ...stream, start: extent?.start, seconds: extent ? extent.end - extent.start : 0 };
  });
  return { ...facts, streams };
}

/** The same for a file that does not state its own length either. */
export function withMeasuredLengths(
  facts: MediaFacts,
  { extents, end }: Pick<PacketTally, "extents" | "end">,
): MediaFacts {
  // Beside a picture that goes on, sound only has a hole.
  const videos = videoStreams(facts);
  const hasJumps = (videos.length > 0 ? videos : facts.streams).some(
    ({ index }) => extents.get(index)?.jumps,
  );
  return {
    ...withLengthsOf(facts, ({ index }) => extents.get(index)),
    seconds: Math.max(0, end - facts.start),
    ...(hasJumps && { hasJumps }),
  };
}
