import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type OutputFacts, type ResolvedOptions, type Warning } from "@ffleet/job";
import {
  type AudioPlan,
  audioCommand,
  isMeasurable,
  loudnessMiss,
  pictureStreams,
  planAudio,
  type Source,
  withRange,
} from "@ffleet/media";
import { encodeAudio } from "../encode/audio.ts";
import { type Encoded, Passes } from "../encode/pass.ts";
import { probeOption } from "../probe/probe.ts";
import { describeOutput } from "../verify/describe.ts";
import { verifyTracks } from "../verify/tracks.ts";
import type { Preset } from "./preset.ts";

const unmeasurable: Warning = {
  code: "LOUDNESS_UNMEASURABLE",
  message: "the audio is silent or too short to measure, so no gain was applied",
};

async function verify(tools: Tools, plan: AudioPlan, encoded: Encoded): Promise<OutputFacts> {
  const { output, warnings } = await verifyTracks(tools, plan, encoded);
  if (plan.cover && pictureStreams(output).length === 0)
    throw new FleetError("VERIFY_FAILED", "the cover is missing");
  const facts = describeOutput(plan, encoded, output, warnings);
  if (!plan.loudness || !encoded.loudness) return facts;

  const { before, after } = encoded.loudness;
  const miss = loudnessMiss(plan.loudness, before, after);
  if (miss) throw new FleetError("VERIFY_FAILED", `the output misses its level: ${miss}`);
  return {
    ...facts,
    loudness: { before: before.loudness, after: after.loudness },
    warnings: [...facts.warnings, ...(isMeasurable(before) ? [] : [unmeasurable])],
  };
}

export const audio: Preset<ResolvedOptions<"audio" | "podcast">, AudioPlan, { cover?: Source }> = {
  read: async (tools, { cover }) =>
    cover === undefined ? {} : { cover: await probeOption(tools, cover, "the cover") },
  plan: (context, options, files) => planAudio(withRange(context, options), options, files?.cover),
  command: (plan) => audioCommand(plan),
  encode: (tools, plan, options) => encodeAudio(new Passes(tools, plan, options), plan, options.folder),
  verify,
};

export const podcast: typeof audio = { ...audio, filters: ["ebur128", "alimiter", "astats"] };
