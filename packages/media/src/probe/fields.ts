import { nowhere, openSource, runUpFor, threadArguments } from "../command/input.ts";
import type { Source } from "../plan/plan.ts";
import { untagging } from "./colour.ts";
import { isInterlaced, type VideoStream } from "./facts.ts";
import { placesIn } from "./shapes.ts";

// Finds interlacing that nothing flags, and telecine, in the pixels. ffmpeg's idet takes any vertical motion for
// interlacing. The phase filter tells how well a frame's two fields fit, against those of the frame before.

/** Interlaced video is never stored in these. */
const progressiveCodecs = ["vp8", "vp9", "av1", "gif", "apng", "png", "webp_anim", "theora"];

/** Three turns of telecine's cadence of five. */
const framesAPlace = 16;

/** Left to itself, ffmpeg would stretch the levels to grey's full range, which costs more than the comparison. */
const lumaFilters = "scale=in_range=pc:out_range=pc,format=gray";

const isNear = (rate: number, ...rates: number[]) =>
  rates.some((other) => Math.abs(rate / other - 1) < 0.005);

/** How combed a frame would be with one field from the frame before, as a multiple of how combed it is. */
interface Fit {
  /** Its place in the sample. */
  n: number;
  top: number;
  bottom: number;
}

const best = ({ top, bottom }: Fit) => Math.min(top, bottom);
const worst = ({ top, bottom }: Fit) => Math.max(top, bottom);

function mostly(fits: Fit[], holds: (fit: Fit) => boolean): boolean {
  return fits.length >= 3 && fits.filter(holds).length >= fits.length * 0.75;
}

/** Of each five frames, two fit better with an earlier field, one shares a field with those, and two are whole. */
function isTelecine(fits: Fit[]): boolean {
  return [0, 1, 2, 3, 4].some((phase) => {
    const at = (...turns: number[]) => fits.filter(({ n }) => turns.includes((n + phase) % 5));
    return mostly(at(0, 1), (fit) => best(fit) < 0.8) && mostly(at(3, 4), (fit) => best(fit) > 1.2);
  });
}

/** Fields at even steps in time fit the one before them as well as the one after. */
const isCombed = (fit: Fit) => best(fit) < 1.5 && worst(fit) > 1.7 * best(fit);

/** Where to look, in seconds from the start of the file. */
function seeksIn(stream: VideoStream, source: Source): number[] {
  const { facts } = source;
  const most = stream.height > 576 && !isInterlaced(stream) ? 3 : 8;
  const seconds = stream.seconds ?? facts.seconds ?? 0;
  // Beyond the first three, places are four seconds apart, or a short clip's scan would cost a tenth of its encode.
  const count = Math.min(most, Math.floor(Math.min(seconds / 2, Math.max(3, seconds / 4))));
  const seeks = placesIn(stream, facts, count).map((place) => {
    const seek = place - facts.start - 0.5;
    // Without an index, decoding begins at the keyframe after a seek, and late in a short file there is none.
    return Math.max(0, seek - Math.min(runUpFor(source, seek), stream.opening?.keyframeGap ?? 0));
  });
  return new Set(seeks).size < 2 ? [0] : [...new Set(seeks)];
}

export class FieldScan {
  /** For ffmpeg. Absent where the stream cannot be interlaced, or its flags say all. */
  readonly arguments?: string[];
  readonly #stream: VideoStream;
  readonly #places = new Map<string, Fit[]>();
  #place = "";

  constructor(stream: VideoStream, source: Source) {
    this.#stream = stream;
    const { codec, width, height, frameRate, rotation, index } = stream;
    const isTelevision =
      !progressiveCodecs.includes(codec) &&
      rotation === 0 &&
      width > height &&
      // In a smaller picture, fine detail that moves passes for combing.
      height >= 240 &&
      height <= 1088 &&
      height !== 720;
    const rates = isInterlaced(stream) ? [29.97] : [25, 29.97];
    if (!isTelevision || !isNear(frameRate, ...rates) || stream.changesShape) return;
    const seeks = seeksIn(stream, source);
    const frames = seeks.length < 2 ? 3 * framesAPlace : framesAPlace;
    // Without this, ffmpeg goes on decoding an input whose frames it has, to the end of the file.
    const limit = ["-t", String(Math.ceil(frames / frameRate + 0.25))];
    const chain = (n: number) => [
      `[${n}:${index}]trim=end_frame=${frames + 1}`,
      ...untagging(stream.colour),
      lumaFilters,
      `metadata=add:key=place:value=${n},metadata=print:key=place,phase=U[out${n}]`,
    ];
    this.arguments = [
      // The filter speaks only at this level, and of each frame after the first.
      ["-v", "repeat+debug", "-max_error_rate", "1"],
      ...seeks.map((seek) => [
        ...threadArguments(1),
        "-noaccurate_seek",
        ...limit,
        ...openSource(source, seek),
      ]),
      // A line can lose the prefix that names its filter. One graph has one thread, so the line before tells the place.
      ["-filter_complex", seeks.map((_, n) => chain(n).join()).join(";")],
      ...seeks.map((_, n) => ["-map", `[out${n}]`, "-fps_mode", "passthrough", ...nowhere]),
    ].flat();
  }

  add(line: string): void {
    this.#place = /place=(\d)$/.exec(line)?.[1] ?? this.#place;
    const found = /mode=. tdiff=(\S+) bdiff=(\S+) pdiff=(\S+)$/.exec(line);
    if (!found) return;
    const place = this.#place;
    // The least combing that counts, against the rounding in a flat picture.
    const [top = 0, bottom = 0, own = 0] = found.slice(1).map((text) => Number(text) + 0.37);
    const fits = this.#places.get(place) ?? [];
    this.#places.set(place, fits);
    fits.push({ n: fits.length, top: top / own, bottom: bottom / own });
  }

  /** What is now known of the stream. */
  get findings(): Partial<VideoStream> {
    const { frameRate, isVariableRate, extent } = this.#stream;
    // A still picture shows nothing, and a first frame has none before it.
    const moving = Array.from(this.#places.values(), (fits) =>
      fits.slice(1).filter((fit) => worst(fit) > 1.4 * Math.min(1, best(fit))),
    ).filter((fits) => fits.length >= 6);
    const films = moving.filter(isTelecine);
    const combed = moving.filter((fits) => films.includes(fits) || mostly(fits, isCombed));
    // Grain can pass for combing in one place, so that alone does not overrule the flags.
    const fewest = this.#places.size > 2 && !isInterlaced(this.#stream) ? 2 : 1;
    if (combed.length < Math.max(fewest, moving.length / 3)) return { fieldOrder: "none" };

    const fits = combed.flat();
    const fieldOrder =
      fits.filter(({ top, bottom }) => top < bottom).length > fits.length / 2 ? "tff" : "bff";
    // Dropping every fifth frame would make true video stutter, and would close any pause in the stream's times.
    const hasPauses = extent && extent.last - extent.start > (extent.packets + 1) / frameRate;
    if (films.length === moving.length && isNear(frameRate, 29.97) && !isVariableRate && !hasPauses) {
      return { fieldOrder, interlacing: "telecine", frameRate: frameRate * 0.8 };
    }
    return { fieldOrder, ...(!isInterlaced(this.#stream) && { interlacing: "pixels" }) };
  }
}
