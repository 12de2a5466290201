import type { PacketSizes } from "./packets.ts";

/** A run of frames that is encoded as a sample, or checked in the finished file. */
export interface Place {
  /** Just before its first frame, in seconds on the source's clock. */
  time: number;
  frames: number;
  /** It was chosen as a hard case, so it counts towards the worst score and not towards the mean. */
  isExtreme?: boolean;
}

/** A keyframe, and two of the longest groups of frames that the encoders make. */
export const placeFrames = 65;

/** Each round of the search encodes about this share of a long video. */
const samples = { share: 0.012, fewest: 4, most: 24 };

/** Decoding is cheap beside encoding. */
const checksPerSample = 2;

/** The middle item of each of `count` equal parts of a list. */
function spread<T>(items: T[], count: number): T[] {
  const middles = Array.from({ length: count }, (_, n) => Math.floor(((n + 0.5) * items.length) / count));
  return items.filter((_, n) => middles.includes(n));
}

/**
 * Chooses samples, and other places to check. What the source spends on a run of frames foretells how hard that is to
 * encode, so each choice is spread over the range of those costs, and has the costliest run besides. A few seconds of
 * video are one sample, and are checked whole.
 */
export function choosePlaces({ times, costs }: PacketSizes): { samples: Place[]; checks: Place[] } {
  const before = (frame: number) => {
    const time = times[frame] ?? 0;
    return (time + (times[frame - 1] ?? time - 0.02)) / 2;
  };
  const count = Math.floor(times.length / placeFrames);
  const whole = [{ time: before(0), frames: times.length }];
  if (count <= samples.fewest + 1) return { samples: whole, checks: whole };
  const runs = Array.from({ length: count }, (_, n) => {
    const from = Math.round((n * (times.length - placeFrames)) / (count - 1));
    const cost = costs.slice(from, from + placeFrames).reduce((sum, bytes) => sum + bytes, 0);
    return { cost, place: { time: before(from), frames: placeFrames } };
  });
  const ranked = runs.toSorted((a, b) => a.cost - b.cost).map(({ place }) => place);
  const withExtremes = (usual: Place[], extremes: (Place | undefined)[]) => [
    ...usual,
    ...[...new Set(extremes)].flatMap((place) =>
      place && !usual.includes(place) ? { ...place, isExtreme: true } : [],
    ),
  ];

  const wanted = Math.min(samples.most, Math.max(samples.fewest, Math.round(count * samples.share)));
  const sampled = spread(ranked, wanted);
  const rest = ranked.slice(0, -1).filter((place) => !sampled.includes(place));
  const checked = spread(rest, checksPerSample * wanted);
  const checks = withExtremes(checked, [rest.at(-1), runs[0]?.place, runs.at(-1)?.place]);
  // Few places that are left over would not stand for the whole.
  const isFew = rest.length <= checksPerSample * wanted;
  return { samples: withExtremes(sampled, [ranked.at(-1)]), checks: isFew ? whole : checks };
}
