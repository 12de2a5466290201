import type { Tools } from "@ffleet/ffmpeg";
import type { ResolvedOptions } from "@ffleet/job";
import {
  type AudioFiles,
  type AudioStream,
  type AudioTrack,
  fourthAndItsTreble,
  isBass,
  Ledger,
  needsFourthHeard,
  type Pair,
  PairLog,
  pairCommand,
  planAudio,
  polarityOf,
  type Source,
  sumAndDifference,
  withRange,
} from "@ffleet/media";

async function hear(tools: Tools, command: string[]): Promise<Pair[]> {
  const log = new PairLog();
  await tools.ffmpeg(command, { onStderr: (line) => log.add(line) });
  return log.audible();
}

/** Decodes each piece that is to be mixed down to mono, to hear whether its sides would cancel. */
export async function hearPolarities(
  tools: Tools,
  options: ResolvedOptions<"audio" | "podcast">,
  source: Source,
  files: AudioFiles,
): Promise<AudioFiles["polarities"]> {
  const context = { source, abilities: tools.installation, ledger: new Ledger(source.facts) };
  const { pieces, audio, range: kept } = planAudio(withRange(context, options), options, files);
  const polarities: AudioFiles["polarities"] = {};
  for (const { role, source, stream } of pieces) {
    if (audio[0].channels > 1 || stream.channels === 1) continue;
    const range = role === "episode" ? kept : undefined;
    polarities[role] = polarityOf(
      await hear(tools, pairCommand(source, stream, sumAndDifference(stream), range)),
    );
  }
  return polarities;
}

/** Decodes a stream without a layout, where it matters whether that is surround sound or several microphones. */
export async function hearFourth(
  tools: Tools,
  source: Source,
  track: AudioTrack,
): Promise<Partial<AudioStream>> {
  if (!needsFourthHeard(track)) return {};
  return { isFourthBass: isBass(await hear(tools, pairCommand(source, track.stream, fourthAndItsTreble))) };
}
