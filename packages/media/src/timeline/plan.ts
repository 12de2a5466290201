import type { Edit, KeptPart, Warning } from "@ffleet/job";
import { withDecoders } from "../plan/cost.ts";
import type { Plan, Source } from "../plan/plan.ts";
import { showSeconds } from "../plan/range.ts";
import { framedSpans, pictureReads } from "./picture.ts";
import { lastOf } from "./reads.ts";
import type { Span, Timeline } from "./timeline.ts";
import { episodeSpan, keptParts, lengthOf, partsIn, toMilliseconds } from "./times.ts";

function summarise({ spans, sounds }: Timeline): string[] {
  const own = spans.filter(({ addition }) => !addition);
  const seconds = (some: Span[]) => showSeconds(some.reduce((sum, { start, end }) => sum + end - start, 0));
  const voices = sounds[0]?.voices.length ?? 0;
  return [
    `edit: ${seconds(own)} of the input${own.length > 1 ? `, in ${own.length} parts` : ""}`,
    ...(voices > 1 ? [`edit.mix: the sum of ${voices} microphones`] : []),
    ...spans.flatMap((span) =>
      span.addition ? `edit.${span.addition.field}: ${seconds([span])} at ${showSeconds(span.at)}` : [],
    ),
  ];
}

/** A video ends with its picture, however long a microphone went on. */
function cutMicrophones({ input, sounds, picture }: Timeline): Warning[] {
  const longest = Math.max(
    ...sounds.flatMap(({ voices }) => voices.map(({ source }) => source.facts.seconds ?? 0)),
  );
  const over = longest - (input.facts.seconds ?? 0);
  const message = `a microphone of edit.mix outlasts the video by ${showSeconds(over)}, which were left out`;
  return picture && over > 1 ? [{ code: "RANGE_SHORTENED", message }] : [];
}

/** A still is no part of the timeline, so it is on screen throughout. */
function hiddenByStill({ spans }: Timeline): Warning[] {
  return spans
    .flatMap(({ addition }) => (addition?.hasPicture ? addition.field : []))
    .map((field) => ({
      code: "STREAM_DROPPED",
      message: `dropped the picture of edit.${field}: the still is shown`,
    }));
}

/** Adds to a plan what its timeline does and costs, of which presets know nothing. */
export function withTimeline(plan: Plan): Plan {
  const { source, video, audio, tap, cost } = plan;
  const { timeline } = source;
  if (!timeline) return plan;
  const { spans, picture } = timeline;
  const reads =
    picture && (video || tap?.kind === "frames") ? pictureReads(framedSpans(spans, picture), picture) : [];
  const decoders = reads.flatMap((read) => {
    const [{ footage, start }] = read;
    return footage ? { ...footage, share: (lastOf(read).end - start) / lengthOf(spans) } : [];
  });
  const dubs = audio.flatMap(({ stream }) =>
    stream.file?.voice ? { stream, voices: [stream.file.voice] } : [],
  );
  return {
    ...plan,
    source: { ...source, timeline: { ...timeline, sounds: [...timeline.sounds, ...dubs] } },
    cost: withDecoders(cost, decoders),
    summary: [...summarise(timeline), ...plan.summary],
    warnings: [
      ...plan.warnings,
      ...(audio.length > 0 ? cutMicrophones(timeline) : []),
      ...(video?.stream.still ? hiddenByStill(timeline) : []),
    ],
  };
}

/** The source of outputs that share a decode: the picture of the first, and the dubs of all. */
export function sharedSource([{ source }, ...others]: [Plan, ...Plan[]]): Source {
  const { timeline } = source;
  const sounds = others.flatMap((plan) => plan.source.timeline?.sounds ?? []);
  return timeline
    ? { ...source, timeline: { ...timeline, sounds: [...timeline.sounds, ...sounds] } }
    : source;
}

/** For a result. `trim` is what an audio preset has added and taken off by itself. */
export function timeMapOf(plan: Plan, trim: Edit | undefined): KeptPart[] {
  return partsIn(keptParts(plan), episodeSpan(plan, trim)).map(({ start, end, at }) => ({
    start: toMilliseconds(start),
    end: toMilliseconds(end),
    at: toMilliseconds(at),
  }));
}
