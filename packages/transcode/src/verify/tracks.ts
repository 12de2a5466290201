import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type Warning } from "@ffleet/job";
import {
  checkInputIsWhole,
  checkLengths,
  checkStreams,
  type Damage,
  decodeCommand,
  doubtfulCopies,
  type MediaFacts,
  matchesStatedLengths,
  noteDamage,
  type Plan,
  sampleInterval,
  windowOf,
  withMeasuredLengths,
  withoutEmptyTracks,
} from "@ffleet/media";
import type { Encoded } from "../encode/pass.ts";
import { readFacts, tallyPackets } from "../probe/ffprobe.ts";

interface Reading {
  /** For an output that is not one plain file. */
  read?: () => Promise<MediaFacts>;
  /** Its headers can state less than its packets hold. */
  understatesLengths?: boolean;
}

export function explainUnreadable(error: unknown): never {
  if (!(error instanceof FleetError) || error.code !== "FFMPEG_FAILED") throw error;
  throw new FleetError("VERIFY_FAILED", "the output is not readable", error);
}

/** Settles by the packets themselves what the headers leave in doubt. Returns the plan as it turned out. */
async function measureLengths(
  tools: Tools,
  plan: Plan,
  stated: MediaFacts,
  { path, damage }: Encoded,
  { understatesLengths }: Reading,
) {
  const { source, range } = plan;
  const input = await tallyPackets(tools, source, { window: windowOf(source.facts, range) });
  checkInputIsWhole(source.facts, input, damage);
  const done = withoutEmptyTracks(plan, stated, input);
  const output = understatesLengths
    ? withMeasuredLengths(stated, await tallyPackets(tools, { path, facts: stated }))
    : stated;
  checkLengths(done, output, input, damage);
  const copies = doubtfulCopies(done, input, damage);
  if (copies.length > 0) {
    const found: Damage = { errors: 0, lostPackets: {} };
    await tools.ffmpeg(decodeCommand(source, copies), { onStderr: (line) => noteDamage(found, line) });
    checkLengths(done, output, input, { ...damage, lostPackets: found.lostPackets });
  }
  return done;
}

/** Holds each stream of a built-in preset's output to its plan. */
export async function verifyTracks(
  tools: Tools,
  plan: Plan,
  encoded: Encoded,
  reading: Reading = {},
): Promise<{ output: MediaFacts; warnings: Warning[] }> {
  const { read = () => readFacts(tools, encoded.path, { interval: sampleInterval(plan) }) } = reading;
  const output = await read().catch(explainUnreadable);
  const isPlain = encoded.damage.errors === 0 && matchesStatedLengths(plan, output);
  const done = isPlain ? plan : await measureLengths(tools, plan, output, encoded, reading);
  checkStreams(done, output);
  return { output, warnings: done.warnings };
}
