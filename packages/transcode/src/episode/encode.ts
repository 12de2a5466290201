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
  type Level,
  type LoudnessTarget,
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

interface Written {
  damage: Damage;
  warnings: Warning[];
  loudness?: Loudness;
}

const isEpisode = ({ piece }: Measured) => piece.role === "episode";

function describe({ envelope, piece }: Measured, level: Level, isLevelled = false) {
  return describeLevel(envelope, level, pieceName(piece), isLevelled && piece.role === "episode");
}

/** Leaves the episode at its own level, and brings its intro and outro to that. */
async function writeMatched(
  passes: Passes,
  plan: AudioPlan,
  cuts: Measured[],
  write: Writer,
): Promise<Written> {
  const loudness = cuts.find(isEpisode)?.envelope.loudness ?? silence;
  const wish = { loudness, ceiling: plainCeiling, leveler: false };
  const matched: Measured[] = [];
  for (const cut of cuts) {
    const isLeft = isEpisode(cut) || !isMeasurable(wish);
    matched.push(isLeft ? cut : { ...cut, level: await setLevel(passes, plan, cut, wish) });
  }
  const warnings = matched.flatMap((cut) => (cut.level ? describe(cut, cut.level).warnings : []));
  return { damage: await write(plan, mixOf(plan, matched), 1), warnings };
}

/** Brings every piece to the target, then measures the encoded file, and corrects a miss. Where `canGiveUp`, it tries only one small correction. */
async function writeOnTarget(
  passes: Passes,
  plan: AudioPlan,
  target: LoudnessTarget,
  cuts: Measured[],
  { write, canGiveUp }: { write: Writer; canGiveUp: boolean },
): Promise<Written> {
  const encoding = cuts.every(({ hasTwinChannels }) => hasTwinChannels) ? withTwinEncoder(plan) : plan;
  const before = cuts.find(isEpisode)?.before ?? silence;
  const wish = { loudness: target.loudness, ceiling: target.truePeak - target.overshoot };
  for (let encodes = 1; ; encodes++) {
    const levelled: (Measured & { level: Level })[] = [];
    for (const cut of cuts) {
      const leveler = target.leveler && isEpisode(cut);
      levelled.push({ ...cut, level: await setLevel(passes, plan, cut, { ...wish, leveler }) });
    }
    const damage = await write(encoding, mixOf(encoding, levelled), 0.7);
    const after = await meter(passes, meterOutputCommand(plan), 0.7);
    const miss = loudnessMiss(target, before, after);
    if (!miss) {
      const described = levelled.map((cut) => describe(cut, cut.level, target.leveler));
      const { gain, limiting } = described[cuts.findIndex(isEpisode)] ?? {};
      const truePeak = tenths(Math.max(silence, after.peak));
      const loudness = {
        before: tenths(before),
        after: after.loudness,
        gain,
        limiting,
        truePeak,
        range: after.range,
      };
      return { damage, loudness, warnings: described.flatMap(({ warnings }) => warnings) };
    }
    const isSpent = encodes === maxEncodes || levelled.some((cut) => isEpisode(cut) && cut.level.isSpent);
    if (isSpent || (canGiveUp && (encodes > 1 || !isNearMiss(target, after)))) throw new LevelMissed(miss);
    if (isMeasurable({ loudness: before }) && isMeasurable(after))
      wish.loudness += target.loudness - after.loudness;
    const reached = Math.max(...levelled.map(({ envelope, level }) => peakAt(envelope, level)));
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
    const { damage, warnings, loudness } = plan.loudness
      ? await writeOnTarget(passes, plan, plan.loudness, cuts, { write, canGiveUp })
      : await writeMatched(passes, plan, cuts, write);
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
