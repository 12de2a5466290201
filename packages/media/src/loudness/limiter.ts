import { toPower } from "./envelope.ts";

/**
 * Holds samples under `ceiling` dB of full scale. Its labels begin with `name`.
 *
 * The limiter of ffmpeg 5.1 looks back at only the first two channels. Where those are silent it divides by zero, and
 * writes a burst of noise to all. So beyond stereo, each channel has a limiter of its own.
 */
export function limiterFilter(ceiling: number, name: string, layout: string, channels: number): string {
  // Without level=0 the limiter lifts its output back to full scale; latency=1 takes out its delay.
  const limiter = `alimiter=limit=${toPower(ceiling / 2).toFixed(4)}:attack=5:release=50:level=0:latency=1`;
  if (channels <= 2) return limiter;
  const labels = (stage: string) => Array.from({ length: channels }, (_, n) => `[${name}${stage}${n}]`);
  const [before, after] = [labels("in"), labels("out")];
  return [
    `channelsplit=channel_layout=${layout}${before.join("")}`,
    ...before.map((label, n) => label + limiter + after[n]),
    `${after.join("")}join=inputs=${channels}:channel_layout=${layout}`,
  ].join(";");
}
