import { stat } from "node:fs/promises";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, hasCode } from "@ffleet/job";
import {
  checkInputIsWhole,
  checkOperatorLengths,
  isFullLength,
  type MediaFacts,
  type OperatorPlan,
} from "@ffleet/media";
import type { Encoded } from "../encode/pass.ts";
import { tallyPackets } from "../probe/ffprobe.ts";
import { probe } from "../probe/probe.ts";

/** An operator may write what ffprobe does not read back, such as subtitles or raw samples. */
export async function readIfMedia(tools: Tools, { output }: OperatorPlan, path: string) {
  try {
    return await probe(tools, path);
  } catch (error) {
    if (!(error instanceof FleetError && hasCode(error, "INPUT_UNREADABLE", "INPUT_TRUNCATED"))) throw error;
    if (!/^(audio|video)\//.test(output.contentType)) return undefined;
    throw new FleetError("VERIFY_FAILED", "the output is not readable", error);
  }
}

/** Checks what can be known without understanding the arguments. Returns the output's facts, if it is media. */
export async function verifyOperator(
  tools: Tools,
  plan: OperatorPlan,
  { path, damage }: Encoded,
): Promise<MediaFacts | undefined> {
  const { size } = await stat(path).catch(() => ({ size: 0 }));
  if (size === 0) throw new FleetError("VERIFY_FAILED", "the preset wrote nothing");
  const output = await readIfMedia(tools, plan, path);
  if (output?.streams.length === 0) throw new FleetError("VERIFY_FAILED", "the output has no streams");
  if (output && damage.errors === 0 && isFullLength(plan, output)) return output;

  const input = await tallyPackets(tools, plan.source);
  checkInputIsWhole(plan.source.facts, input, damage);
  if (output) checkOperatorLengths(plan, await tallyPackets(tools, { path, facts: output }), output, input);
  return output;
}
