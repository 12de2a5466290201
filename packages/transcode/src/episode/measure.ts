import { FleetError } from "@ffleet/job";
import {
  type AudioPlan,
  type Cut,
  checkPieceIsWhole,
  type Damage,
  EnvelopeLog,
  envelopeCommand,
  MeterLog,
  type MeterReading,
  type Piece,
  pieceName,
  rumbleFilter,
  steadyCopy,
  suggestsRumble,
  withoutDeadAir,
} from "@ffleet/media";
import type { Passes } from "../encode/pass.ts";

/** A piece that is ready to be given a level. */
export interface Measured extends Cut {
  /** Its loudness before any filter changed that. */
  before: number;
  hasTwinChannels: boolean;
  /** Found while it was decoded to a file. */
  damage?: Damage;
}

export async function meter(passes: Passes, command: string[], share: number): Promise<MeterReading> {
  const log = new MeterLog();
  await passes.run(command, share, (line) => log.add(line));
  if (!log.reading) throw new FleetError("VERIFY_FAILED", "no audio reached the loudness meter");
  return log.reading;
}

interface Measuring {
  /** The logs of the job's other outputs, by their commands, so each sound is measured once for all. */
  shared: Map<string, unknown>;
  /** Filters that the piece gets once its own loudness is known. */
  cleaning: string[];
}

export async function measure(
  passes: Passes,
  plan: AudioPlan,
  planned: Piece,
  { shared, cleaning }: Measuring,
): Promise<Measured> {
  const share = planned.role === "episode" ? 0.1 : 0;
  async function listenTo(piece: Piece) {
    const command = envelopeCommand(plan, piece);
    const key = JSON.stringify([planned.input, planned.filters, command]);
    const known = shared.get(key);
    const log = known instanceof EnvelopeLog ? known : new EnvelopeLog();
    if (log !== known) await passes.run(command, share, (line) => log.add(line));
    shared.set(key, log);
    const envelope = log.envelope(plan.audio[0].sampleRate);
    if (!envelope) throw new FleetError("NO_USABLE_STREAM", `nothing in ${pieceName(piece)} decodes`);
    return { piece, envelope, log };
  }

  let heard = await listenTo(planned);
  let damage: Damage | undefined;
  if (heard.log.hasRestarted) {
    const { command, copy } = steadyCopy(plan, planned);
    damage = await passes.run(command, share);
    heard = await listenTo(copy);
  }
  checkPieceIsWhole(planned, heard.envelope.seconds);
  const before = heard.envelope.loudness;
  const hasRumble = plan.loudness && suggestsRumble(heard.envelope, plan.loudness);
  const more = [...(hasRumble ? [rumbleFilter] : []), ...cleaning];
  if (more.length > 0) heard = await listenTo({ ...heard.piece, filters: [...heard.piece.filters, ...more] });
  const { piece, envelope, log } = heard;
  const whole = { piece, envelope, start: 0, end: envelope.seconds, seconds: envelope.seconds };
  const cut = plan.trimsSilence && piece.role === "episode" ? withoutDeadAir(whole) : whole;
  return { ...cut, before, hasTwinChannels: log.hasTwinChannels, damage };
}
