import { existsSync } from "node:fs";
import type { Tools } from "@ffleet/ffmpeg";
import { type Command, FleetError, hasCode } from "@ffleet/job";
import {
  type CommandPlan,
  commandArguments,
  needsMapping,
  noFacts,
  planCommand,
  withMapping,
} from "@ffleet/media";
import { stripPictures } from "../encode/strip-pictures.ts";
import { mapStreams, runCommand } from "../ffmpeg-command/run.ts";
import { compareOperator, readIfMedia, verifyCommand } from "../ffmpeg-command/verify.ts";
import { probe } from "../probe/probe.ts";
import { sampleFirstFrames } from "../probe/sample-video.ts";
import { describeOutput } from "../verify/describe.ts";
import type { Preset } from "./preset.ts";

/** An operator's preset has no sandbox, and these formats would have it open files outside the roots. */
async function refusePlaylist(tools: Tools, name: string, path: string): Promise<void> {
  const refusal = await probe(tools, path).then(
    () => "",
    (error: unknown) => {
      if (!(error instanceof FleetError && hasCode(error, "INPUT_UNREADABLE", "UNSUPPORTED"))) throw error;
      return error.message;
    },
  );
  if (/not accepted \((hls|dash|concat|imf|vobsub|sdp|avisynth|vapoursynth)\)/.test(refusal))
    throw new FleetError(
      "INPUT_UNREADABLE",
      `the file ${name} is a playlist or a script, which is not accepted`,
    );
}

/** Any command: a job's own, or an operator's preset. */
export const ffmpeg: Preset<Command, CommandPlan> = {
  async probe(tools, path, { operator, verify }) {
    if (path === "" || !verify) return noFacts;
    return probe(tools, path).catch((error: unknown) => {
      // A job's own command may read a list, subtitles or raw samples.
      if (operator || !hasCode(error, "INPUT_UNREADABLE", "UNSUPPORTED")) throw error;
      return noFacts;
    });
  },
  sample: async (tools, source, { operator }) => (operator ? sampleFirstFrames(tools, source) : source.facts),
  async read(tools, { operator, files }) {
    for (const [name, path] of Object.entries(files))
      if (operator?.chosenFiles.includes(name)) await refusePlaylist(tools, name, path);
  },
  plan: planCommand,
  command: commandArguments,
  async encode(tools, planned, options) {
    const plan = needsMapping(planned)
      ? withMapping(planned, await mapStreams(tools, planned, options.folder))
      : planned;
    const encoded = await runCommand(tools, plan, options);
    const { path } = encoded;
    // The arguments may have copied a photo, with the place where it was taken.
    const isAtRisk = plan.hasPictures && plan.command.extension !== "" && existsSync(path);
    const facts = isAtRisk ? await readIfMedia(tools, path) : undefined;
    if (facts) await stripPictures(tools, { path, facts }, options.folder);
    return encoded;
  },
  async verify(tools, plan, encoded) {
    const facts = plan.command.verify ? await verifyCommand(tools, plan, encoded) : undefined;
    const isCompared = facts && plan.isComparable && plan.command.operator;
    const lacking = isCompared ? await compareOperator(tools, plan, { path: encoded.path, facts }) : [];
    return describeOutput(plan, encoded, facts, [...plan.warnings, ...lacking]);
  },
};
