import { FleetError, type OperatorPreset, Unsupported } from "@ffleet/job";
import { type OperatorPlan, operatorCommand, planOperator } from "@ffleet/media";
import { encodeInOnePass } from "../encode/pass.ts";
import { describeOutput } from "../verify/describe.ts";
import { verifyOperator } from "../verify/operator.ts";
import type { Preset } from "./preset.ts";

/** No plan can foresee what an operator's arguments need, so ffmpeg's refusal has to tell. */
function explainFailure(error: unknown): never {
  if (!(error instanceof FleetError) || error.code !== "FFMPEG_FAILED") throw error;
  const { stderr = "" } = error;
  if (/does not contain any stream|matches no streams/.test(stderr)) {
    throw new FleetError("NO_USABLE_STREAM", "the input lacks a stream that the preset needs", error);
  }
  const filter = /No such filter: '(\w+)'/.exec(stderr)?.[1];
  throw filter
    ? new Unsupported(`this host's ffmpeg lacks the ${filter} filter`, [`filter ${filter}`], error)
    : error;
}

export const operator: Preset<OperatorPreset, OperatorPlan> = {
  plan: planOperator,
  command: operatorCommand,
  encode: (tools, plan, options) =>
    encodeInOnePass(tools, plan, operatorCommand(plan, options.threads), options).catch(explainFailure),
  verify: async (tools, plan, encoded) =>
    describeOutput(plan, encoded, await verifyOperator(tools, plan, encoded), plan.warnings),
};
