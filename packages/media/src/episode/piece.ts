import { FleetError } from "@ffleet/job";
import { openSource, quietLog, threadArguments, time } from "../command/input.ts";
import { soundSource } from "../command/tracks.ts";
import { envelopeFilters } from "../loudness/envelope-log.ts";
import type { AudioTrack, Source } from "../plan/plan.ts";
import { showSeconds } from "../plan/range.ts";
import type { AudioStream } from "../probe/facts.ts";
import { inputArguments } from "../probe/guard.ts";
import type { AudioPlan } from "./plan.ts";

/** The intro, the episode itself or the outro, and how ffmpeg gets it in the output's rate and channels. */
export interface Piece {
  role: "intro" | "episode" | "outro";
  /** The arguments that open it. Absent for the plan's source, which every command opens first. */
  input?: string[];
  stream: Pick<AudioStream, "index" | "parts">;
  filters: string[];
  /** The length of an intro or an outro, where its file states that exactly. */
  promisedSeconds?: number;
}

export function pieceOf(role: Piece["role"], { stream, filters }: AudioTrack, source?: Source): Piece {
  const isExact = source && ["flac", "mp3", "mov", "matroska"].includes(source.facts.container);
  const promisedSeconds = isExact ? stream.seconds : undefined;
  return { role, input: source && openSource(source), stream, filters, promisedSeconds };
}

/** The start of a filter graph that decodes a piece from the command's input number `input`. */
export function decoded({ role, stream, filters }: Piece, input: number): string {
  // A filter may be a graph, whose labels must differ from those of the other pieces.
  const chain = [...filters, "anull"].join(",").replace(/\[(\w+)\]/g, `[${role}_$1]`);
  return soundSource(stream, input) + chain;
}

/** Throws INPUT_TRUNCATED for an intro or an outro of which only `seconds` decode. The episode is verified apart. */
export function checkPieceIsWhole(piece: Piece, seconds: number): void {
  const { promisedSeconds = 0 } = piece;
  // An MP3 counts its encoder's delay and padding, which at 8 kHz are a quarter of a second.
  if (seconds >= promisedSeconds - 0.3) return;
  const message = `it should last ${showSeconds(promisedSeconds)} but ends after ${showSeconds(seconds)}`;
  throw new FleetError("INPUT_TRUNCATED", `${pieceName(piece)} is cut short: ${message}`);
}

/** For messages. */
export function pieceName({ role }: Piece): string {
  return role === "episode" ? "the audio" : `the ${role}`;
}

function decoding({ source, range }: AudioPlan, piece: Piece, more: string[]): string[] {
  const graph = `${[decoded(piece, 0), ...more].join(",")}[out]`;
  const input = piece.input ?? openSource(source, range?.start);
  return [...threadArguments(1), ...input, "-filter_complex", graph, "-map", "[out]", "-threads", "1"];
}

/** Filters log what they measure at this level. Damage is counted when the piece is encoded. */
export const measuringLog = ["-v", "info", "-max_error_rate", "1"];

export function envelopeCommand(plan: AudioPlan, piece: Piece): string[] {
  const filters = envelopeFilters(plan.audio[0].channels, plan.loudness?.dualMono ?? false);
  return [...measuringLog, ...decoding(plan, piece, filters), "-f", "null", "-"];
}

/**
 * Decodes a piece to a file, and gives the piece that reads it. Where a stream changes its rate or channels, ffmpeg
 * builds its filters anew, and a join or a moving gain would begin again.
 */
export function steadyCopy(plan: AudioPlan, piece: Piece): { command: string[]; copy: Piece } {
  const name = `${piece.role}.w64`;
  return {
    command: [
      "-y",
      ...quietLog,
      ...decoding(plan, piece, []),
      "-c:a",
      "pcm_f32le",
      "-map_metadata",
      "-1",
      name,
    ],
    copy: { role: piece.role, input: inputArguments(name), stream: { index: 0 }, filters: [] },
  };
}

/** Keeps the sound from `start` for `seconds`, and moves it to time 0. */
export function cutFilters(start: number, seconds: number): string[] {
  return [`atrim=start=${time(start)}:end=${time(start + seconds)}`, "asetpts=PTS-STARTPTS"];
}
