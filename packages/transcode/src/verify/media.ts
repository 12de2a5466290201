import type { Tools } from "@ffleet/ffmpeg";
import type { OutputFacts, Warning } from "@ffleet/job";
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
import { checkContents, type MadeStreams, streamsOfFile } from "./contents.ts";
import { describeOutput } from "./describe.ts";
import { explainUnreadable } from "./unreadable.ts";

/** What is known of an output once its streams have passed. */
export interface Verified {
  output: MediaFacts;
  /** What the source has inside the job's range. */
  extents: Extents;
}

/** Where one kind of output differs from a plain file that holds its plan's streams. */
interface Particulars {
  read?: () => Promise<MediaFacts>;
  open?: (output: MediaFacts) => MadeStreams | Promise<MadeStreams>;
  /** Its own checks, which return warnings of what it lacks. */
  check?: (verified: Verified) => Warning[] | Promise<Warning[]>;
  /** The plan with the lengths that its tracks should have, where only the encode has settled those. */
  timed?: Plan;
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
  { understatesLengths }: Particulars,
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

/** Holds the streams and the contents of a built-in preset's output to its plan, and the plan's choice to the source. */
export async function verifyMedia(
  tools: Tools,
  planned: Plan,
  encoded: Encoded,
  own: Particulars,
): Promise<OutputFacts> {
  const { path, damage } = encoded;
  const {
    timed: plan = planned,
    read = async () => (await readPlainM4a(plan, path)) ?? readFacts(tools, path),
  } = own;
  const output = await read().catch(explainUnreadable);
  const areHeadersEnough = damage.errors === 0 && matchesStatedLengths(plan, output);
  const { done, extents } = areHeadersEnough
    ? { done: plan, extents: new Map([...(await extentsOf(tools, plan)), ...addedExtents(plan)]) }
    : await measureLengths(tools, plan, output, encoded, own);
  checkStreams(done, output);
  if (!own.isOnlyPicture) checkEveryStream(done);
  checkChoice(done, extents);
  const warnings = [
    ...done.warnings,
    ...checkReadable(done, extents),
    ...((await own.check?.({ output, extents })) ?? []),
  ];
  const made = await (own.open?.(output) ?? streamsOfFile(path, output));
  await checkContents(tools, own.timed ? planned : done, encoded, made);
  return describeOutput(planned, encoded, output, warnings);
}
