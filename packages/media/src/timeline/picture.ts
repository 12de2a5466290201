import { openSource, runUpFor, time } from "../command/input.ts";
import { shiftArguments } from "../command/shift.ts";
import { delayOf } from "../plan/streams.ts";
import { deinterlacing } from "../video/filters.ts";
import { reshaping } from "../video/reshaping.ts";
import { lastOf, type Open, type Read, readsOf, type Slice } from "./reads.ts";
import type { Footage, Span, TimelinePicture } from "./timeline.ts";

// Each file's picture is first made steady at the timeline's rate, so that a frame's time is its number. A span then
// moves by whole frames. As each is placed by its own exact time, the roundings never add up.

interface FramedSpan extends Span {
  footage?: Footage;
  /** Of the file's frames: the first that is kept, and the one after the last. */
  first: number;
  after: number;
  /** Added to a frame's number, this gives its place in the timeline. */
  shift: number;
  /** The places that it fills, for which it may give up or repeat its last frame. */
  from: number;
  to: number;
}

type Picture = Pick<TimelinePicture, "rate" | "footage">;

/** Times are often given in milliseconds, which can be a little after the frame that they mean. */
const rounding = 0.0006;

export function framedSpans(spans: Span[], { rate: [above, below], footage: own }: Picture): FramedSpan[] {
  const rate = above / below;
  const all = spans.map((span) => {
    const footage = span.addition ? span.addition.footage : own;
    const delay = footage ? delayOf(footage.stream, footage.source.facts) : 0;
    const frameAt = (seconds: number) => Math.ceil((seconds - delay - rounding) * rate);
    const first = frameAt(span.start);
    const shift = Math.round((span.at - span.start + delay) * rate);
    return { ...span, footage, first, after: frameAt(span.end), shift };
  });
  // In a span that is shorter than a frame, none may begin.
  const shown = all.filter(({ first, after }) => after > first);
  let place = 0;
  const framed = (shown.length > 0 ? shown : all.slice(0, 1)).map((span, n) => {
    place = n === 0 ? 0 : Math.max(place, span.first + span.shift);
    return { ...span, after: Math.max(span.after, span.first + 1), from: place };
  });
  return framed
    .map((span, n) => ({ ...span, to: framed[n + 1]?.from ?? Math.max(1, span.after + span.shift) }))
    .filter(({ from, to }) => to > from);
}

function framesBetween(spans: FramedSpan[], start: number, end: number): FramedSpan[] {
  return spans
    .filter(({ from, to }) => to > start && from < end)
    .map((span) => {
      const [from, to] = [Math.max(span.from, start), Math.min(span.to, end)];
      const first = Math.min(Math.max(span.first, from - span.shift), span.after - 1);
      const after = Math.max(first + 1, Math.min(span.after, to - span.shift));
      return { ...span, first, after, shift: Math.max(span.shift, from - first), from, to };
    });
}

/** A seek costs half a group of pictures on average, and a large picture's decoder holds much memory. */
export function pictureReads(spans: FramedSpan[], { footage: { stream } }: Picture): Read<FramedSpan>[] {
  const most = Math.min(32, Math.max(4, Math.round(32e6 / (stream.width * stream.height))));
  return readsOf(spans, { most, least: 3 });
}

/** An expression for the value of the span that a frame is in. It is a tree, as ffmpeg refuses deep ones. */
function bySpan(spans: FramedSpan[], variable: string, valueOf: (span: FramedSpan) => string): string {
  const half = spans.length >> 1;
  const middle = spans[half];
  if (!middle || half === 0) return middle ? valueOf(middle) : "0";
  const [early, late] = [spans.slice(0, half), spans.slice(half)].map((some) =>
    bySpan(some, variable, valueOf),
  );
  return `if(lt(${variable},${middle.first}),${early},${late})`;
}

/** For no longer than is due, so that frames which fail to decode leave the output short and verification fails. */
const holding = (frames: number) => `tpad=stop_mode=clone:stop=${Math.max(0, frames) + 1}`;

/** The frames of a read in their places, fitted to the timeline. */
function readChain(read: Read<FramedSpan>, picture: TimelinePicture, open: Open): string {
  const [{ footage, first, from }] = read;
  const { after, shift, to } = lastOf(read);
  const [above, below] = picture.rate;
  const steadyFrom = (frame: number) => `fps=${above}/${below}:start_time=${time((frame * below) / above)}`;
  if (!footage) {
    const { width, height } = picture.stream;
    return `color=black:${width}x${height}:${above}/${below},trim=end_frame=${to - from},format=yuv420p,setsar=1`;
  }

  const { source, stream, filters } = footage;
  const delay = delayOf(stream, source.facts);
  const origin = source.facts.start + delay;
  // Where the sound outlasts the picture, its last frame is entered and held.
  const lastTime = stream.extent ? stream.extent.last - origin : (stream.seconds ?? Infinity) - 1;
  const last = Math.max(0, Math.floor((lastTime * above) / below) - 1);
  const entry = Math.min(first, last);
  // A deinterlacer looks at the frame before.
  const start = Math.max(0, delay + ((entry - 1) * below) / above);
  const seek = entry > 1 ? start - runUpFor(source, start) : 0;
  const input = open([...shiftArguments(source, origin), "-noaccurate_seek", ...openSource(source, seek)]);
  const chain = [
    deinterlacing(stream, source.facts.container),
    reshaping(stream, source, origin),
    [steadyFrom(entry), holding(after - last), `trim=start_pts=${first}:end_pts=${after}`],
    read.length > 1 ? `select='${bySpan(read, "pts", (span) => `lt(pts,${span.after})`)}'` : [],
    `setpts='PTS+${bySpan(read, "PTS", (span) => `(${span.shift})`)}'`,
    [steadyFrom(from), holding(to - after - shift), `trim=end_pts=${to}`, "setpts=PTS-STARTPTS"],
    filters,
  ];
  return `[${input}:${stream.index}]${chain.flat().join(",")}`;
}

/** A filter graph with one output, the pictures of a slice. Its labels begin with `name`. */
export function pictureGraph(
  spans: Span[],
  picture: TimelinePicture,
  slice: Slice,
  name: string,
  open: Open,
) {
  const [above, below] = picture.rate;
  const frameAt = (seconds: number) => Math.round((seconds * above) / below);
  const all = framedSpans(spans, picture);
  const total = all.at(-1)?.to ?? 1;
  const start = Math.min(frameAt(slice.from), total - 1);
  const end = Math.min(Math.max(frameAt(slice.to), start + 1), total);
  const reads = pictureReads(framesBetween(all, start, end), picture);
  const labels = reads.map((_, n) => `[${name}r${n}]`);
  const joining = [
    `concat=n=${reads.length}:v=1:a=0`,
    `settb=${below}/${above}`,
    `setpts=N+(${frameAt(slice.from) - frameAt(-slice.shift)})`,
    // From version 7, setpts leaves frames without a rate or a length.
    `fps=${above}/${below}`,
  ];
  const chains = reads.map((read, n) => `${readChain(read, picture, open)},${picture.tagging}${labels[n]}`);
  return [...chains, labels.join("") + joining.join(",")].join(";");
}
