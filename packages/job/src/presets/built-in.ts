import type * as z from "zod";
import { animation } from "./animation.ts";
import { audio } from "./audio.ts";
import { ffmpeg } from "./ffmpeg.ts";
import { hls } from "./hls.ts";
import { podcast } from "./podcast.ts";
import { shrink } from "./shrink.ts";
import { storyboard } from "./storyboard.ts";
import { thumbnail } from "./thumbnail.ts";
import { waveform } from "./waveform.ts";
import { web } from "./web.ts";

export const builtInPresets = {
  audio,
  podcast,
  web,
  hls,
  shrink,
  thumbnail,
  animation,
  storyboard,
  waveform,
  ffmpeg,
};

export type BuiltInPreset = keyof typeof builtInPresets;

/** A preset's options as a producer writes them. */
export type PresetOptions<P extends BuiltInPreset> = z.input<(typeof builtInPresets)[P]["options"]>;

/** A preset's options with every default filled in. */
export type ResolvedOptions<P extends BuiltInPreset> = z.output<(typeof builtInPresets)[P]["options"]>;

export function isBuiltIn(preset: string): preset is BuiltInPreset {
  return Object.hasOwn(builtInPresets, preset);
}
