import type { Recipe } from "@ffleet/job";
import { animation } from "./animation.ts";
import { audio } from "./audio.ts";
import { ffmpeg } from "./ffmpeg.ts";
import { hls } from "./hls.ts";
import type { Preset } from "./preset.ts";
import { shrink } from "./shrink.ts";
import { storyboard } from "./storyboard.ts";
import { thumbnail } from "./thumbnail.ts";
import { waveform } from "./waveform.ts";
import { web } from "./web.ts";

const presets: { [R in Recipe as R["preset"]]: Preset<R["options"]> } = {
  audio,
  podcast: audio,
  web,
  hls,
  shrink,
  thumbnail,
  animation,
  storyboard,
  waveform,
  ffmpeg,
};

/** A preset is only ever given its own options and plans. */
export function presetNamed(name: Recipe["preset"]): Preset {
  return presets[name];
}
