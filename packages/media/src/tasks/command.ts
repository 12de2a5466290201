import { dubInputs } from "../audio/dubs.ts";
import { fullLog, openSource, runUpFor, threadArguments } from "../command/input.ts";
import { openShifted, shiftArguments } from "../command/shift.ts";
import { encoderArguments, pictureGraph, shareThreads } from "../command/tracks.ts";
import { lastFrameTime, referenceFilters, referenceOutput } from "../contents/pictures.ts";
import { referenceSound } from "../contents/sound.ts";
import { tickOf } from "../probe/frame-index.ts";
import { withThreads } from "../video/encoders.ts";
import { withReshaping } from "../video/reshaping.ts";
import { areaOf, clockOf, type Decode, originOf } from "./decode.ts";
import type { Part } from "./parts.ts";
import type { Chunk, Task } from "./task.ts";

/** Decoders of sound need the frames before the first that is kept. */
const soundRunUp = 1;

function taskInput({ plans }: Decode, { chunk }: Task): string[] {
  const [{ source, range, video }] = plans;
  const shift = ["-copyts", ...shiftArguments(source, originOf(plans))];
  if (source.timeline) {
    const tick = tickOf(video.stream.timeBase);
    // A steady rate or a tap looks at the frame after a chunk.
    const [from, to] = chunk ? [chunk.shown * tick, ((chunk.to ?? Infinity) + 1) * tick] : [range?.start];
    return [...shift, ...openSource(source, from, to)];
  }
  if (chunk) return openShifted(source, originOf(plans), chunk.seek);
  const start = range?.start ?? 0;
  const seek = start - runUpFor(source, start) - soundRunUp;
  return [...shift, ...(seek > 0 ? ["-noaccurate_seek"] : []), ...openSource(source, seek)];
}

function chunkReference({ plans }: Decode, { from, to }: Chunk): string[] {
  const [lead] = plans;
  const clock = clockOf(plans);
  const last = lastFrameTime(lead, lead.video.stream);
  return referenceFilters(withReshaping(lead.video, lead.source, originOf(plans)), {
    start: clock(from - 0.25),
    end: to === undefined ? to : clock(to - 0.25),
    last,
  });
}

/** One output for each stream of the source that these parts encode. */
function soundReferences({ plans }: Decode, parts: Part[]): string[][] {
  return [...new Set(parts.map(({ stream }) => stream))].flatMap((index) => {
    const uses = plans.flatMap((plan) => plan.audio.map((track) => ({ plan, track })));
    const use = uses.find(({ track }) => track.encoder && track.stream.index === index);
    return use ? [referenceSound(use.plan, use.track)] : [];
  });
}

/** Decodes a task's share of the source once, and writes these of its parts, each under its name. */
export function taskCommand(
  decode: Decode,
  task: Task,
  parts: (Part & { name: string })[],
  threads: number,
): string[] {
  const chains = parts.flatMap(({ filters }, n) => (filters ? { filters, label: `part${n}` } : []));
  const excerpting =
    task.chunk &&
    decode.plans[0].video.reference &&
    parts.some(({ kind }) => kind === "video") &&
    chunkReference(decode, task.chunk);
  if (excerpting) chains.push({ filters: excerpting, label: "excerpts" });
  const origin = originOf(decode.plans);
  const from = task.chunk ? clockOf(decode.plans)(task.chunk.shown) : 0;
  const graph = pictureGraph(decode.plans[0].video.stream, chains, { origin, from });
  // The outputs of a decode that have dubs have the same ones.
  const dubs =
    decode.plans.map((plan) => dubInputs(plan, origin, true)).find(({ length }) => length > 0) ?? [];
  const encoded = parts
    .flatMap((part) => (part.encoder && part.size ? { part, ...part.size } : []))
    .sort((a, b) => areaOf(b) - areaOf(a));
  const shares = shareThreads(encoded, threads);
  const outputs = parts.flatMap((part, n) => {
    const share = shares[encoded.findIndex((picture) => picture.part === part)] ?? 1;
    return [
      part.filters ? ["-map", `[part${n}]`] : [],
      part.encoder ? encoderArguments(withThreads(part.encoder, share), "v:0") : [],
      [...part.writing, part.name],
    ];
  });
  return [
    [...fullLog, ...threadArguments(task.chunk ? threads : 1), ...taskInput(decode, task)],
    task.hasSound ? dubs.flat() : [],
    graph ? ["-filter_complex", graph] : [],
    ...outputs,
    excerpting ? ["-map", "[excerpts]", ...referenceOutput] : [],
    ...soundReferences(decode, parts),
  ].flat();
}
