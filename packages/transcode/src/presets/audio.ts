import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type OutputFacts, type ResolvedOptions } from "@ffleet/job";
import {
  type AudioFiles,
  type AudioPlan,
  audioCommand,
  checkChapters,
  lostAudioTags,
  pictureStreams,
  placeChapters,
  planAudio,
  withEdit,
} from "@ffleet/media";
import { type Encoded, Passes } from "../encode/pass.ts";
import { encodeAudio } from "../episode/encode.ts";
import { readAudioFiles } from "../episode/read.ts";
import { relabelAudio } from "../episode/relabel.ts";
import { verifyMedia } from "../verify/media.ts";
import type { Preset } from "./preset.ts";

function verify(tools: Tools, plan: AudioPlan, encoded: Encoded): Promise<OutputFacts> {
  const edit = encoded.facts?.edit;
  return verifyMedia(tools, plan, encoded, {
    timed: withEdit(plan, edit),
    check({ output }) {
      if (plan.cover && pictureStreams(output).length === 0)
        throw new FleetError("VERIFY_FAILED", "the cover is missing");
      const placed = placeChapters(plan, edit);
      checkChapters(plan.format, placed.chapters, output.chapters);
      return [...placed.warnings, ...lostAudioTags(plan, output)];
    },
  });
}

export const audio: Preset<ResolvedOptions<"audio" | "podcast">, AudioPlan, AudioFiles> = {
  read: (tools, options, { source }) => readAudioFiles(tools, options, source),
  plan: planAudio,
  command: (plan) => audioCommand(plan),
  encode: (tools, plan, options) => encodeAudio(new Passes(tools, plan, options), plan, options),
  relabel: relabelAudio,
  verify,
};
