import type { OutputFacts, Warning } from "@ffleet/job";
import { entersMidStream, isStill, type MediaFacts, type Plan, videoStreams } from "@ffleet/media";
import type { Encoded } from "../encode/pass.ts";

const damaged: Warning = {
  code: "INPUT_DAMAGED",
  message: "the input has damaged frames, which were concealed or skipped",
};

/** What a result says of an output that has passed its checks. `output` is absent if it is not media. */
export function describeOutput(
  plan: Plan,
  { damage, facts }: Encoded,
  output: MediaFacts | undefined,
  warnings: Warning[],
): OutputFacts {
  const [video] = output ? videoStreams(output) : [];
  const seconds = output && !isStill(output) ? output.seconds : undefined;
  // A relabelled output brings warnings that its plan gives again.
  const all = [
    ...new Map([...warnings, ...(facts?.warnings ?? [])].map((one) => [one.message, one])).values(),
  ];
  const isUntold = damage.errors > 0 && !all.some(({ code }) => code === damaged.code);
  return {
    action: plan.action,
    contentType: plan.output.contentType,
    ...(seconds !== undefined && { durationSeconds: Number(seconds.toFixed(3)) }),
    ...(video && { width: video.width, height: video.height }),
    ...(plan.video && seconds !== undefined && { encoder: plan.video.renditions[0].encoder?.name ?? "copy" }),
    ...facts,
    warnings: [...all, ...(isUntold && !entersMidStream(plan) ? [damaged] : [])],
  };
}
