import * as z from "zod";
import { audio, audioOptions, checkFormat } from "./audio.ts";
import { definePreset } from "./definition.ts";

const options = audioOptions
  .extend({
    loudness: z.number().min(-40).max(-5).default(-16).describe("The integrated loudness, in LUFS"),
    truePeak: z.number().min(-9).max(0).default(-1).describe("The highest true peak, in dBTP"),
    dualMono: z.boolean().default(false).describe("Measure mono as if played on two speakers"),
    leveler: z.boolean().default(false).describe("Bring loud and quiet speakers to one level"),
  })
  .superRefine(checkFormat);

export const podcast = definePreset({
  description: "Audio at a set loudness",
  options,
  inputs: audio.inputs,
  plays: "sound",
  withoutLabels: audio.withoutLabels,
  makes: (chosen) => audio.makes(chosen),
  encoders: (chosen) => audio.encoders(chosen),
  filters: ["aresample", "ebur128", "alimiter", "astats", "amultiply"],
  facts: ["durationSeconds", "loudness"],
});
