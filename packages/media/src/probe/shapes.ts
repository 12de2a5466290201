import { captionData, type MediaFacts, type VideoStream } from "./facts.ts";
import { FrameIndex, tickOf } from "./frame-index.ts";
import { listArguments } from "./report.ts";

// A picture can change its size or pixel shape only at a keyframe, so few frames need decoding to find out.

/** Matroska has an index, so a long file is tried in this many places instead of being read through. */
const mostPlaces = 24;

/** A day of television has fewer. Each lengthens a command. */
const mostChanges = 500;

/** Their decoders can be told to pass over all but the keyframes. */
export const skippingCodecs = [
  "h264",
  "hevc",
  "mpeg1video",
  "mpeg2video",
  "mpeg4",
  "vp8",
  "vc1",
  "flv1",
  "vp6f",
  "h263",
];

/** Has those decode no more than a picture's shape needs. */
const keyframesOnly = ["-skip_frame:v", "nokey", "-skip_loop_filter:v", "all"];

/** As many even times across a stream, on the container's clock. */
export function placesIn(
  { start, seconds }: Pick<VideoStream, "start" | "seconds">,
  facts: MediaFacts,
  count: number,
) {
  const length = seconds ?? facts.seconds ?? 0;
  return Array.from({ length: count }, (_, n) => (start ?? facts.start) + (length * (n + 0.5)) / count);
}

/** Five even times or, where the video has no more keyframes than that, just after each. */
function placesInMp4(stream: VideoStream, facts: MediaFacts): number[] {
  const { frames, timeBase } = stream;
  if (!(frames instanceof FrameIndex) || frames.keyframes.length > 5) return placesIn(stream, facts, 5);
  return frames.keyframes.map(({ pts }) => Math.max(0, pts * tickOf(timeBase)) + 0.002);
}

interface Shape {
  width: number;
  height: number;
  pixelShape: number;
  /** How long it is on screen. */
  weight: number;
}

const aspectOf = ({ width, height, pixelShape }: Omit<Shape, "weight">) => (width * pixelShape) / height;

/** Learns from a video's keyframes whether it changes its shape, and whether it has captions or interlacing anywhere. */
export class KeyframeScan {
  /** For ffprobe. Absent where there is nothing to learn, or no cheap way to. */
  readonly arguments?: string[];
  readonly #stream: VideoStream;
  readonly #isSampled: boolean;
  readonly #isConclusive: boolean;
  readonly #shapes = new Map<string, Shape>();
  readonly #pixelShapes: NonNullable<VideoStream["pixelShapes"]>;
  #latest?: { shape: Shape; time: number };
  #hasCaptions = false;
  #hasFields = false;

  /** `interval` limits it to a part of the file, in the syntax of -read_intervals. */
  constructor(stream: VideoStream, facts: MediaFacts, interval?: string) {
    const { codec, opening, extent } = stream;
    const keyframes = opening?.keyframes ?? 0;
    const skips = skippingCodecs.includes(codec) && keyframes < (extent?.packets ?? Infinity) / 2;
    const isMp4 = facts.container === "mov" && !stream.changesFormat;
    this.#stream = stream;
    // A decoder that passes over frames can lose the keyframe before a change, even if that is the first.
    this.#pixelShapes = [{ from: facts.start, pixelShape: stream.pixelShape }];
    this.#isSampled = isMp4 || !skips || (facts.container === "matroska" && keyframes > 2 * mostPlaces);
    // Where an MP4 describes its frames once, a few stand for all. VP9 and AV1 may resize at any frame.
    this.#isConclusive =
      isMp4 || (skippingCodecs.includes(codec) && !interval && (!this.#isSampled || keyframes < 2));
    if (keyframes < 2 && !interval) return;
    const places = isMp4
      ? placesInMp4(stream, facts)
      : placesIn(stream, facts, Math.min(mostPlaces, 2 * keyframes + 1));
    const intervals = this.#isSampled ? places.map((time) => `${time.toFixed(3)}%+#1`).join() : interval;
    const entries = "best_effort_timestamp_time,pkt_pos,width,height,sample_aspect_ratio,interlaced_frame";
    this.arguments = [
      listArguments("compact", `frame=${entries}:frame_side_data=side_data_type`, stream.index),
      keyframesOnly,
      intervals === undefined ? [] : ["-read_intervals", intervals],
    ].flat();
  }

  add(line: string): void {
    this.#hasCaptions ||= line.includes("Closed Captions");
    this.#hasFields ||= line.includes("interlaced_frame=1");
    const found =
      /timestamp_time=([^|]+).*\|width=(\d+)\|height=(\d+)\|sample_aspect_ratio=(?:(\d+):(\d+))?/.exec(line);
    if (!found) return;
    const [, time = NaN, width = 0, height = 0, above = 1, below = 1] = found.map(Number);
    const pixelShape = above / below || 1;
    const key = `${width}x${height}:${pixelShape.toFixed(2)}`;
    const shape = this.#shapes.get(key) ?? { width, height, pixelShape, weight: 0 };
    this.#shapes.set(key, shape);
    // Samples are evenly spread. Otherwise a shape lasts until the next keyframe, unless the clock jumps.
    const since = time - (this.#latest?.time ?? NaN);
    if (this.#latest && !this.#isSampled && since > 0 && since < 30) this.#latest.shape.weight += since;
    shape.weight += this.#isSampled ? 1 : 0.001;
    this.#latest = { shape, time };
    if (this.#isSampled || Number.isNaN(time) || this.#pixelShapes.at(-1)?.pixelShape === pixelShape) return;
    const position = Number(/pkt_pos=(\d+)/.exec(line)?.[1]);
    const jump = this.#stream.extent?.jumps?.findLast((one) => one.position <= position);
    this.#pixelShapes.push({ from: time + (jump?.shift ?? 0), pixelShape });
  }

  /** What is now known of the stream. */
  get findings(): Partial<VideoStream> {
    const { sideData = [], interlacing, extent, isCropped } = this.#stream;
    const rest = (extent?.end ?? NaN) - (this.#latest?.time ?? NaN);
    const shapes = Array.from(this.#shapes.values(), (shape) => {
      const isLast = shape === this.#latest?.shape && !this.#isSampled && rest > 0 && rest < 30;
      return { ...shape, weight: shape.weight + (isLast ? rest : 0) };
    });
    const isLike = (a: Shape, b: Shape) => Math.abs(aspectOf(a) / aspectOf(b) - 1) < 0.02;
    const share = (shape: Shape) =>
      shapes.reduce((total, other) => total + (isLike(shape, other) ? other.weight : 0), 0);
    // A call's picture keeps its shape while its size follows the line's speed, so the largest of a shape is taken.
    const [most] = shapes.toSorted((a, b) => share(b) - share(a) || b.height - a.height);
    const probed = { ...this.#stream, weight: 0 };
    const differs = shapes.length > 1 || (most && (most.width !== probed.width || !isLike(most, probed)));
    return {
      ...(this.#hasCaptions && { sideData: [...new Set([...sideData, captionData])] }),
      ...(this.#hasFields &&
        (interlacing === "none" || interlacing === "unknown") && { interlacing: "frames" }),
      ...(this.#pixelShapes.length > 1 && {
        pixelShapes: this.#pixelShapes.slice(0, mostChanges),
      }),
      // Frames are listed as they are before their container's crop.
      ...(most && differs && !isCropped
        ? { changesShape: true, width: most.width, height: most.height, pixelShape: most.pixelShape }
        : this.#isConclusive && { changesShape: false }),
    };
  }
}
