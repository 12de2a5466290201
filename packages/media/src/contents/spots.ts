import { hardwareEncoders } from "@ffleet/job";
import { time } from "../command/input.ts";
import type { Plan, Rendition, VideoTrack } from "../plan/plan.ts";
import type { PictureExcerpt } from "./excerpts.ts";
import { dropsPictures, lastFrameTime } from "./pictures.ts";
import type { Stretch } from "./sound.ts";

// A frame of an output is reached by decoding from the keyframe before it, which can cost a tenth of a short encode.
// So the source has many excerpts, and the output is looked at where that is cheap.

/** Some frames of an output, and the source's that they must be like. */
export interface Spot extends Stretch {
  source: PictureExcerpt[];
}

/** Costs are in frames decoded. A keyframe holds the bits of several others. */
const keyframeCost = 8;

/**
 * Decoding a frame takes a fifth of the time to encode it, so `share` of the frames is under 2% of the encode. The run
 * itself, with its first two spots, costs as much as `fixedPixels`.
 */
const budget = { share: 0.08, fixedPixels: 75e6, leastPixels: 7e6 };

/** A device can go wrong midway, and has saved far more time than it takes to decode half of what it made. */
const onDevice = { middleSpots: 6, share: 0.5 };

const byCost = (a: { cost: number }, b: { cost: number }) => Math.round(a.cost) - Math.round(b.cost);

/** The first frame, and as many others as the budget allows: the last, and the cheapest of each third. */
export function chooseSpots(
  plan: Plan & { video: VideoTrack },
  { width, height, encoder }: Rendition,
  excerpts: PictureExcerpt[],
  keyframes: number[],
): Spot[] {
  const { stream, steady } = plan.video;
  const rate = steady?.rate ?? stream.frameRate;
  // A new rate and the undoing of telecine move a frame.
  const isMoved = dropsPictures(plan.video);
  const reach = 1.5 / rate + 0.002;
  const spotOf = (source: PictureExcerpt[]) => {
    const [start = 0, end = 0] = [source[0]?.time, source.at(-1)?.time];
    // A keyframe at its very time is that frame.
    const own = !isMoved && keyframes.find((keyframe) => Math.abs(keyframe - start) < 0.002);
    const [from, to] = [own ? own + 1e-4 : start - reach, end + reach];
    const entry = keyframes.findLast((keyframe) => keyframe <= from) ?? 0;
    return { from, to, source, cost: keyframeCost + (to - entry) * rate };
  };
  const lastFrom = lastFrameTime(plan, stream) - 0.001;
  const [first, ...middle] = excerpts
    .filter(({ time }, n) => n === 0 || time < lastFrom)
    .map((one) => spotOf([one]));
  if (!first) return [];
  const ending = excerpts.filter(({ time }) => time >= lastFrom);
  const isOnDevice = hardwareEncoders.some(({ name }) => name === encoder?.name);
  const middleSpots = isOnDevice ? onDevice.middleSpots : 3;
  const cheapest = Array.from({ length: middleSpots }, (_, n) => {
    const [from, to] = [n, n + 1].map((edge) => Math.round((edge * middle.length) / middleSpots));
    return middle.slice(from, to).reverse().sort(byCost)[0] ?? [];
  });
  const middles = cheapest.flat().reverse().sort(byCost);
  // A later frame is looked at whatever it costs, or a frozen picture would pass. Two are, if one may rightly be gone.
  const spots = [first, ...middles.splice(0, isMoved ? 2 : 1)];
  const area = width * height;
  let left = Math.max(budget.share * lastFrom * rate * area - budget.fixedPixels, budget.leastPixels) / area;
  const last = ending.length > 0 ? [spotOf(ending)] : [];
  if (isOnDevice) left += (last[0]?.cost ?? 0) + onDevice.share * lastFrom * rate;
  for (const spot of [...last, ...middles]) {
    if (spot.cost > left) continue;
    spots.push(spot);
    left -= spot.cost;
  }
  return spots;
}

/** The filters that keep a stretch, and end the reading of it. */
export function keeping(filter: "trim" | "atrim", { from, to }: Stretch): string {
  return `${filter}=start=${time(from)}:end=${time(to)}`;
}
