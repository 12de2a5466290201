import { FleetError } from "@ffleet/job";
import { nameOf } from "../plan/ledger.ts";
import type { TapPlan } from "../plan/plan.ts";
import { showSeconds, statedSeconds } from "../plan/range.ts";
import { delayOf } from "../plan/streams.ts";
import type { PacketTally } from "../probe/packets.ts";
import type { Damage } from "../verify/damage.ts";
import { decodedExtent, mostLost } from "../verify/lengths.ts";
import { tappedStream } from "./command.ts";

// `reached` is the time, from the start of the file, up to which a tap got frames or sound.

/** Codecs pad and trim a frame or two at each end. */
const slack = 0.12;

/** Whether a tap got all that the input says it has. If not, only its packets can tell why. */
export function reachesStatedEnd({ tap, source: { facts } }: TapPlan, reached: number): boolean {
  const stream = tappedStream(tap);
  const stated = statedSeconds(stream, facts);
  return reached > 0 && stated !== undefined && reached >= delayOf(stream, facts) + stated - slack;
}

/** Throws VERIFY_FAILED if much of a tap's stream did not decode, or it ends before the input's packets do. */
export function checkTapped(
  { tap, source }: TapPlan,
  reached: number,
  tally: PacketTally,
  damage: Damage,
): void {
  const stream = tappedStream(tap);
  const extent = decodedExtent(stream, tally, damage.lostPackets);
  const expected = extent.last - source.facts.start;
  const forDamage = damage.errors > 0 ? Math.min(1, expected * mostLost) : 0;
  if (reached > 0 && reached >= expected - slack - forDamage) return;
  const message = `${nameOf(stream)} decoded up to ${showSeconds(reached)}, not ${showSeconds(expected)}`;
  throw new FleetError("VERIFY_FAILED", message);
}
