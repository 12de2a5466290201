import type { Tools } from "@ffleet/ffmpeg";
import { checkInputIsWhole, checkTapped, type Damage, reachesStatedEnd, type TapPlan } from "@ffleet/media";
import { tallyPackets } from "../probe/ffprobe.ts";

/** Throws INPUT_TRUNCATED or VERIFY_FAILED unless a tap, which `reached` this many seconds, got its whole stream. */
export async function verifyTap(tools: Tools, plan: TapPlan, reached: number, damage: Damage): Promise<void> {
  if (damage.errors === 0 && reachesStatedEnd(plan, reached)) return;
  const tally = await tallyPackets(tools, plan.source);
  checkInputIsWhole(plan.source.facts, tally, damage);
  checkTapped(plan, reached, tally, damage);
}
