import { FleetError, type OutputFacts } from "@ffleet/job";
import { quietLog, threadArguments, time, unqueued } from "../command/input.ts";
import { nameOf } from "../plan/ledger.ts";
import type { AudioTrack, Plan, Rendition, VideoTrack } from "../plan/plan.ts";
import { showSeconds } from "../plan/range.ts";
import type { Stream, VideoStream } from "../probe/facts.ts";
import { episodeSpan } from "../timeline/times.ts";
import { CopyFailed } from "../verify/copies.ts";
import { isRefusal } from "../verify/damage.ts";
import type { Excerpts, Packet } from "./excerpts.ts";
import type { Made } from "./made.ts";
import {
  dropsPictures,
  excerptFilters,
  isBetweenSlots,
  pictureDistance,
  pictureExcerpts,
  pictureOutput,
} from "./pictures.ts";
import { type Levelling, lostChannel, resampling, type Stretch, soundExcerpt, soundOutput } from "./sound.ts";
import { chooseSpots, keeping } from "./spots.ts";

/** A short decode of an output. */
export interface Look {
  made: Made;
  stretch: Stretch;
  filters: string[];
  /** The source's stream, if the output has a copy of it. */
  copyOf?: Stream;
  /** What is wrong with the packets that came of it. */
  judge(packets: Packet[]): string | undefined;
  /** Looks with the same one may have so many misses among them. */
  allowance?: { misses: number };
}

export const lookName = (n: number) => `output-excerpt-${n}`;

/** More than any look keeps. */
const mostFrames = 1000;

/** By a decoder, as references and for reordering. */
const framesHeld = 6;

/** The looks with how each is opened. Those that enter a stream at one place share its decoding, as one input. */
function openLooks(looks: Look[]) {
  const opened = looks.map((look) => ({ ...look, ...look.made.open(look.stretch) }));
  const keyOf = ({ input, index }: (typeof opened)[number]) => [...input, index].join();
  const inputs = new Map(opened.map((look) => [keyOf(look), look]));
  const numbered = opened.map((look) => ({ ...look, number: [...inputs.keys()].indexOf(keyOf(look)) }));
  return { inputs: [...inputs.values()], numbered };
}

/** Makes all the looks in one run. */
export function lookCommand(looks: Look[]): string[] {
  const { inputs, numbered } = openLooks(looks);
  const outputs = numbered.map(({ made, number, index, timing, filters }, n) => [
    ["-map", `${number}:${index}`, "-filter", [...timing, ...filters].join(",")],
    made.stream.kind === "audio" ? soundOutput(lookName(n)) : pictureOutput(lookName(n), mostFrames),
  ]);
  return [
    ["-y", ...quietLog, "-copyts", ...threadArguments(1)],
    ...inputs.map(({ input }) => ["-threads", "1", ...unqueued, ...input]),
    ...outputs.flat(),
  ].flat();
}

/** The bytes that the decoders of the looks hold, which are all open until the run ends. */
export function lookMemory(looks: Look[]): number {
  const pixelsOf = ({ made: { stream } }: Look) =>
    stream.kind === "video" ? stream.width * stream.height : 0;
  return openLooks(looks).inputs.reduce((sum, look) => sum + framesHeld * 1.5 * pixelsOf(look), 0);
}

export function pictureLooks(
  plan: Plan & { video: VideoTrack },
  rendition: Rendition,
  made: Made<VideoStream>,
  { pictures }: Excerpts,
): Look[] {
  const { video } = plan;
  const spots = chooseSpots(plan, rendition, pictures, made.keyframes);
  const sameFrame = 0.55 / (video.steady?.rate ?? video.stream.frameRate) + 0.002;
  const doubtful = spots
    .slice(1)
    .filter(({ source }) => source.some(({ time }) => isBetweenSlots(video, time)));
  const [ofDoubtful, ofAny] = [{ misses: Math.max(1, doubtful.length - 1) }, { misses: 1 }];
  const usual = dropsPictures(video) && spots.length > 2 ? ofAny : undefined;
  return spots.map(({ source, ...stretch }) => ({
    made,
    stretch,
    filters: [keeping("trim", { ...stretch, from: stretch.from - 0.003 }), ...excerptFilters(made.stream)],
    allowance: doubtful.some((spot) => spot.source === source) ? ofDoubtful : usual,
    judge(packets) {
      const found = pictureExcerpts(packets);
      // A seek to an open keyframe can skip the very frame, and other checks count the frames that an output lacks.
      if (!found.some(({ time }) => source.some((own) => Math.abs(own.time - time) < sameFrame)))
        return undefined;
      if (pictureDistance(video, rendition, source, found) <= 1) return undefined;
      const at = showSeconds(source.at(-1)?.time ?? 0);
      return `the picture at ${at} does not look like that of ${nameOf(video.stream)}`;
    },
  }));
}

/** What only encoding the sound has shown of how its plan changes it. */
export type Shaping = Pick<OutputFacts, "loudness" | "edit">;

function levellingOf({ stream }: AudioTrack, { loudness }: Shaping): Levelling {
  if (!loudness) return { gain: -Math.max(0, stream.peak ?? 0), ceiling: Infinity };
  // A gain that moves lifts no pause, and brings what is loud down to the target.
  return { gain: Math.min(0, loudness.gain ?? 0), ceiling: loudness.after };
}

export function soundLooks(
  plan: Plan,
  track: AudioTrack,
  made: Made,
  { sounds }: Excerpts,
  shaping: Shaping,
): Look[] {
  const { start, end, at } = episodeSpan(plan, shaping.edit);
  const shift = at - start;
  // The last stretch of a short track ends just where that does, give or take a rounding.
  const kept = sounds.filter(
    ({ stream, from, to }) => stream === track.stream.index && from >= start && to <= end + 0.001,
  );
  const margin = 0.25 + made.seekError;
  return kept.map((source) => {
    const stretch = { from: source.from + shift - margin, to: source.to + shift + margin };
    return {
      made,
      stretch,
      filters: [keeping("atrim", stretch), ...resampling],
      judge(packets) {
        const output = soundExcerpt(source.stream, packets, stretch);
        const lost = lostChannel(track, source, output, levellingOf(track, shaping));
        if (lost === undefined) return undefined;
        const what = track.stream.channels > 1 ? `channel ${lost + 1} of ` : "";
        const why =
          track.channels < track.stream.channels
            ? ", as mixing the channels cancels it or leaves it out"
            : "";
        return `${what}${nameOf(track.stream)} cannot be heard in the output at ${showSeconds(source.from)}${why}`;
      },
    };
  });
}

/** About a twentieth of a CPU-second of decoding, at each end of a copied video. */
const copyPixels = 20e6;

/**
 * Decodes a copy from its start, and from the keyframe before its last half second. An open keyframe at the very end
 * would give no frame.
 */
export function copyLooks(copyOf: Stream, made: Made): Look[] {
  const { stream } = made;
  const start = stream.start ?? 0;
  const frames = stream.kind === "video" ? Math.ceil(copyPixels / (stream.width * stream.height)) : 0;
  const filters =
    stream.kind === "video"
      ? [`trim=end_frame=${Math.min(100, Math.max(2, frames))}`, ...excerptFilters(stream)]
      : [`atrim=duration=${time(2 + made.seekError)}`, ...resampling];
  const ends = {
    start,
    end: Math.max(start, start + (stream.seconds ?? 0) - (frames ? 0.5 : 1 + made.seekError)),
  };
  return Object.entries(ends).map(([end, from]) => ({
    made,
    stretch: { from, to: from },
    filters,
    copyOf,
    judge: (packets) =>
      packets.length > 0 ? undefined : `the copy of ${nameOf(copyOf)} does not decode at its ${end}`,
  }));
}

/** Throws VERIFY_FAILED unless each look has shown what it should. */
export function judgeLooks(looks: Look[], found: Packet[][]): void {
  const missed: Look["allowance"][] = [];
  for (const [n, look] of looks.entries()) {
    const { allowance, copyOf } = look;
    const problem = look.judge(found[n] ?? []);
    if (!problem) continue;
    if (copyOf) throw new CopyFailed(copyOf, problem);
    missed.push(allowance);
    if (missed.filter((other) => other === allowance).length > (allowance?.misses ?? 0))
      throw new FleetError("VERIFY_FAILED", problem);
  }
}

/** Hears from the log of a `lookCommand` whether a decoder refuses a copy. */
export class LookLog {
  failure: CopyFailed | undefined;
  readonly #looks: Look[];

  constructor(looks: Look[]) {
    this.#looks = openLooks(looks).inputs;
  }

  add(line: string): void {
    if (!isRefusal(line)) return;
    const input = /(?:stream |ist)#(\d+):/.exec(line)?.[1];
    // A line that names no input is most often a video's, which comes first.
    const { copyOf } = (input ? this.#looks[Number(input)] : this.#looks.find((look) => look.copyOf)) ?? {};
    if (copyOf) this.failure ??= new CopyFailed(copyOf, `the copy of ${nameOf(copyOf)} does not decode`);
  }
}
