import { join } from "node:path";
import { FleetError, type Loudness, type Warning } from "@ffleet/job";
import {
  type AudioPlan,
  type Damage,
  describeLevel,
  editOf,
  isEdited,
  isMeasurable,
  isNearMiss,
  type LevelWish,
  loudnessMiss,
  meterOutputCommand,
  mixOf,
  nextCeiling,
  peakAt,
  pieceName,
  plainSound,
  silence,
  tenths,
  totalDamage,
  trebleCut,
  trebleFilters,
  withMoreBits,
  withTwinEncoder,
} from "@ffleet/media";
import type { Encoded, EncodeOptions, Passes } from "../encode/pass.ts";
import { stageLabels, type Writer } from "./labels.ts";
import { setLevel } from "./level.ts";
import { type Measured, measure, meter } from "./measure.ts";

const maxEncodes = 7;

/** For an intro or an outro where no `truePeak` is set, in dB. */
const plainCeiling = -1;

class LevelMissed extends FleetError {
  constructor(how: string) {
    super("VERIFY_FAILED", `the output misses its loudness target: ${how}`);
  }
}

const isEpisode = ({ piece }: Measured) => piece.role === "episode";

/** Gives each cut its level. Without a target the episode keeps its own, to which its intro and outro are brought. */
async function withLevels(
  passes: Passes,
  plan: AudioPlan,
  cuts: Measured[],
  wish: Omit<LevelWish, "leveler">,
) {
  const levelled = [];
  for (const cut of cuts) {
    const leveler = isEpisode(cut) && plan.loudness?.leveler === true;
    const isLeft = !plan.loudness && (isEpisode(cut) || !isMeasurable(wish));
    const level = isLeft ? undefined : await setLevel(passes, plan, cut, { ...wish, leveler });
    levelled.push({
      ...cut,
      level,
      effect: level && describeLevel(cut.envelope, level, pieceName(cut.piece), leveler),
    });
  }
  return levelled;
}

/** Writes the cuts at their levels. Where there is a target, it then measures the file and corrects a miss. */
async function writeLevelled(
  passes: Passes,
  plan: AudioPlan,
  cuts: Measured[],
  { write, canGiveUp }: { write: Writer; canGiveUp: boolean },
): Promise<{ damage: Damage; warnings: Warning[]; loudness?: Loudness }> {
  const target = plan.loudness;
  const encoding =
    target && cuts.every(({ hasTwinChannels }) => hasTwinChannels) ? withTwinEncoder(plan) : plan;
  const episode = cuts.find(isEpisode);
  const before = episode?.before ?? silence;
  const wish = target
    ? { loudness: target.loudness, ceiling: target.truePeak - target.overshoot }
    : { loudness: episode?.envelope.loudness ?? silence, ceiling: plainCeiling };
  for (let encodes = 1; ; encodes++) {
    const levelled = await withLevels(passes, plan, cuts, wish);
    const damage = await write(encoding, mixOf(encoding, levelled), target ? 0.7 : 1);
    const warnings = levelled.flatMap(({ effect }) => effect?.warnings ?? []);
    if (!target) return { damage, warnings };

    const after = await meter(passes, meterOutputCommand(plan), 0.7);
    const { level, effect } = levelled.find(isEpisode) ?? {};
    const miss = loudnessMiss(target, before, after);
    if (!miss) {
      const { gain, limiting } = effect ?? {};
      const truePeak = tenths(Math.max(silence, after.peak));
      const levels = { before: tenths(before), after: after.loudness };
      return { damage, warnings, loudness: { ...levels, gain, limiting, truePeak, range: after.range } };
    }
    // Where something else can be tried, this tries only one small correction.
    const givesUp = canGiveUp && (encodes > 1 || !isNearMiss(target, after));
    if (givesUp || encodes === maxEncodes || level?.isSpent) throw new LevelMissed(miss);
    if (isMeasurable({ loudness: before }) && isMeasurable(after))
      wish.loudness += target.loudness - after.loudness;
    const reached = Math.max(
      ...levelled.flatMap(({ envelope, level }) => (level ? peakAt(envelope, level) : [])),
    );
    wish.ceiling = nextCeiling(target, wish.ceiling, reached, after.peak);
  }
}

async function encodeMeasured(
  passes: Passes,
  plan: AudioPlan,
  shared: Map<string, unknown>,
  cutsTreble = false,
): Promise<Omit<Encoded, "path">> {
  const cuts: Measured[] = [];
  const cleaning = cutsTreble ? trebleFilters : [];
  for (const piece of plan.pieces) cuts.push(await measure(passes, plan, piece, { shared, cleaning }));
  const edit = editOf(cuts);
  const write = await stageLabels(passes, plan, edit);
  const richer = withMoreBits(plan);
  const hasTreble = !cutsTreble && plan.audio[0].sampleRate > 16_000;
  const canGiveUp = plan.loudness?.isStarved === true && (hasTreble || richer !== undefined);
  try {
    const { damage, warnings, loudness } = await writeLevelled(passes, plan, cuts, { write, canGiveUp });
    return {
      damage: totalDamage([damage, ...cuts.flatMap((cut) => cut.damage ?? [])]),
      facts: {
        warnings: cutsTreble ? [...warnings, trebleCut] : warnings,
        ...(loudness && { loudness }),
        ...(isEdited(plan) && { edit }),
      },
    };
  } catch (error) {
    if (richer && error instanceof LevelMissed) return encodeMeasured(passes, richer, shared);
    if (canGiveUp && error instanceof LevelMissed) return encodeMeasured(passes, plan, shared, true);
    throw error;
  }
}

/** Makes the output of the `audio` or the `podcast` preset. Only a level or an edit calls for measuring first. */
export async function encodeAudio(
  passes: Passes,
  plan: AudioPlan,
  { shared = new Map() }: EncodeOptions,
): Promise<Encoded> {
  const path = join(passes.folder, plan.output.name);
  if (plan.loudness || isEdited(plan)) return { path, ...(await encodeMeasured(passes, plan, shared)) };
  const write = await stageLabels(passes, plan);
  return { path, damage: await write(plan, plainSound(plan), 1) };
}
