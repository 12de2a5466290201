import { type ResolvedOptions, type VideoEncoder, videoEncoderNamed, videoEncoders } from "@ffleet/job";
import type { Encoder } from "../plan/plan.ts";

type Options = Pick<ResolvedOptions<"web">, "codec" | "crf" | "speed">;

export function videoEncoder({ codec, crf, speed }: Options): Encoder {
  const known = videoEncoders[codec];
  return { name: known.name, options: known.options({ speed, crf: crf ?? known.crf.usual }) };
}

/** Adds to an encoder's own list of parameters what `pick` finds in its row of the table, if anything. */
export function withParameters(encoder: Encoder, pick: (known: VideoEncoder) => string | undefined): Encoder {
  const { name, options } = encoder;
  const known = videoEncoderNamed(name);
  const parameters = known && pick(known);
  if (!parameters) return encoder;
  const key = known.parametersOption;
  return {
    name,
    options: { ...options, [key]: options[key] ? `${options[key]}:${parameters}` : parameters },
  };
}

export function withThreads({ name, options }: Encoder, threads: number): Encoder {
  return withParameters({ name, options: { ...options, threads } }, (known) => known.threads?.(threads));
}
