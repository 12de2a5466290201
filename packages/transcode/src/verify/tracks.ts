import type { Tools } from "@ffleet/ffmpeg";
import type { Warning } from "@ffleet/job";
import {
  addedExtents,
  checkChoice,
  checkEveryStream,
  checkInputIsWhole,
  checkLengths,
  checkReadable,
  checkStreams,
  type Damage,
  decodeCommand,
  doubtfulCopies,
  type Extents,
  type MediaFacts,
  matchesStatedLengths,
  noteDamage,
  type Plan,
  windowOf,
  withMeasuredLengths,
  withoutEmptyTracks,
} from "@ffleet/media";
import { readPlainM4a } from "../clips/read-headers.ts";
import type { Encoded } from "../encode/pass.ts";
import { intervalAround, readFacts, tallyPackets } from "../probe/ffprobe.ts";
import { explainUnreadable } from "./unreadable.ts";

interface OutputReader {
  /** For an output that is not one plain file. */
  read?: () => Promise<MediaFacts>;
  /** Its headers can state less than its packets hold. */
  understatesLengths?: boolean;
  /** It is not meant to hold the source's other streams. */
  isOnlyPicture?: boolean;
}

/** Measures by the packets the lengths that the headers leave in doubt. `done` is the plan as it turned out. */
async function measureLengths(
  tools: Tools,
  plan: Plan,
  stated: MediaFacts,
  { path, damage }: Encoded,
  { understatesLengths }: OutputReader,
) {
  const { source, range } = plan;
  const input = await tallyPackets(tools, source, { window: windowOf(source.facts, range) });
  checkInputIsWhole(source.facts, input, damage);
  for (const [index, extent] of addedExtents(plan)) input.extents.set(index, extent);
  const done = withoutEmptyTracks(plan, stated, input);
  const output = understatesLengths
    ? withMeasuredLengths(stated, await tallyPackets(tools, { path, facts: stated }))
    : stated;
  checkReadable(done, input.extents);
  checkLengths(done, output, input, damage);
  const copies = doubtfulCopies(done, input, damage);
  if (copies.length > 0) {
    const found: Damage = { errors: 0, lostPackets: {} };
    await tools.ffmpeg(decodeCommand(source, copies), { onStderr: (line) => noteDamage(found, line) });
    checkLengths(done, output, input, { ...damage, lostPackets: found.lostPackets });
  }
  return { done, extents: input.extents };
}

/** What the source has for a video, which the probe has mostly listed already. Sound alone is listed only in doubt. */
async function extentsOf(tools: Tools, { source, range, video }: Plan): Promise<Extents> {
  const window = windowOf(source.facts, range);
  if (video && !video.stream.still && (range || !video.stream.extent)) {
    return (await tallyPackets(tools, source, { window, interval: intervalAround(window) })).extents;
  }
  const listed = range ? [] : source.facts.streams;
  return new Map(listed.flatMap(({ index, extent }) => (extent ? [[index, extent]] : [])));
}

export interface Verified {
  output: MediaFacts;
  warnings: Warning[];
  extents: Extents;
  /** The plan as it turned out. */
  done: Plan;
}

/** Holds each stream of a built-in preset's output to its plan, and the plan's choice of streams to the source. */
export async function verifyTracks(
  tools: Tools,
  plan: Plan,
  encoded: Encoded,
  reader: OutputReader = {},
): Promise<Verified> {
  const { read = async () => (await readPlainM4a(plan, encoded.path)) ?? readFacts(tools, encoded.path) } =
    reader;
  const output = await read().catch(explainUnreadable);
  const areHeadersEnough = encoded.damage.errors === 0 && matchesStatedLengths(plan, output);
  const { done, extents } = areHeadersEnough
    ? { done: plan, extents: new Map([...(await extentsOf(tools, plan)), ...addedExtents(plan)]) }
    : await measureLengths(tools, plan, output, encoded, reader);
  checkStreams(done, output);
  if (!reader.isOnlyPicture) checkEveryStream(done);
  checkChoice(done, extents);
  return { output, extents, done, warnings: [...done.warnings, ...checkReadable(done, extents)] };
}
