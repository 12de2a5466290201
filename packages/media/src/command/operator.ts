import { videoEncoderNamed, videoEncoders } from "@ffleet/job";
import { encodersIn, valuesOf } from "../operator/plan-operator.ts";
import type { OperatorPlan } from "../plan/plan.ts";
import { openSource, quietLog, threadArguments } from "./input.ts";

/** The last of a repeated flag wins, so this repeats the operator's own parameters and adds the cap. */
function poolArguments(args: string[], threads: number): string[] {
  return encodersIn(args).flatMap((encoder) => {
    // ffmpeg also takes a codec's name for its usual encoder.
    const known = encoder === "hevc" ? videoEncoders.hevc : videoEncoderNamed(encoder);
    if (!known?.threads) return [];
    const own = valuesOf(args, new RegExp(`^-${known.parametersOption}(:.+)?$`)).slice(-1);
    return [`-${known.parametersOption}`, [...own, known.threads(threads)].join(":")];
  });
}

export function operatorCommand({ source, output }: OperatorPlan, threads: number): string[] {
  return [
    [...quietLog, ...threadArguments(threads), ...openSource(source)],
    output.muxing,
    // After the operator's arguments, so that the grant overrides any thread count among them.
    [...threadArguments(threads), ...poolArguments(output.muxing, threads), output.name],
  ].flat();
}
