import { FleetError } from "@ffleet/job";
import { openEpisode } from "../command/audio.ts";
import { nowhere, quietLog, threadArguments } from "../command/input.ts";
import { soundSource } from "../command/tracks.ts";
import { envelopeFilters } from "../loudness/envelope-log.ts";
import { measuringLog } from "../loudness/meter.ts";
import type { AudioTrack, Source } from "../plan/plan.ts";
import { showSeconds } from "../plan/range.ts";
import { inputArguments } from "../probe/guard.ts";
import type { AudioPlan } from "./plan.ts";

/** The intro, the episode itself or the outro, with the filters that give it the output's rate and channels. */
export interface Piece extends Pick<AudioTrack, "stream" | "filters"> {
  role: "intro" | "episode" | "outro";
  source: Source;
  /** The arguments that open it. Absent for the plan's source, which every command opens first. */
  input?: string[];
}

/** The start of a filter graph that decodes a piece from the command's input number `input`. */
export function decoded({ role, stream, filters }: Piece, input: number): string {
  // A filter may be a graph, whose labels must differ from those of the other pieces.
  const chain = [...filters, "anull"].join(",").replace(/\[(\w+)\]/g, `[${role}_$1]`);
  return soundSource(stream, input) + chain;
}

/** Throws INPUT_TRUNCATED for an intro or an outro of which only `seconds` decode. The episode is verified apart. */
export function checkPieceIsWhole(
  { role, source, stream: { seconds: stated = 0 } }: Piece,
  seconds: number,
): void {
  const isExact = role !== "episode" && ["flac", "mp3", "mov", "matroska"].includes(source.facts.container);
  // An MP3 counts its encoder's delay and padding, which at 8 kHz are a quarter of a second.
  if (!isExact || seconds >= stated - 0.3) return;
  const message = `it should last ${showSeconds(stated)} but ends after ${showSeconds(seconds)}`;
  throw new FleetError("INPUT_TRUNCATED", `the ${role} is cut short: ${message}`);
}

/** For messages. */
export function pieceName({ role }: Piece): string {
  return role === "episode" ? "the audio" : `the ${role}`;
}

function decoding(plan: AudioPlan, piece: Piece, more: string[]): string[] {
  const graph = `${[decoded(piece, 0), ...more].join(",")}[out]`;
  return [
    ...threadArguments(1),
    ...(piece.input ?? openEpisode(plan)),
    "-filter_complex",
    graph,
    "-map",
    "[out]",
  ];
}

export function envelopeCommand(plan: AudioPlan, piece: Piece): string[] {
  const filters = envelopeFilters(plan.audio[0].channels, plan.loudness?.dualMono ?? false);
  return [...measuringLog, ...decoding(plan, piece, filters), ...nowhere];
}

/**
 * Decodes a piece to a file, and gives the piece that reads it. Where a stream changes its rate or channels, ffmpeg
 * builds its filters anew, and a join or a moving gain would begin again.
 */
export function steadyCopy(plan: AudioPlan, piece: Piece): { command: string[]; copy: Piece } {
  const name = `${piece.role}.w64`;
  const writing = ["-threads", "1", "-c:a", "pcm_f32le", "-map_metadata", "-1", name];
  const stream = { ...piece.stream, index: 0, parts: undefined };
  return {
    command: ["-y", ...quietLog, ...decoding(plan, piece, []), ...writing],
    copy: { ...piece, input: inputArguments(name), stream, filters: [] },
  };
}
