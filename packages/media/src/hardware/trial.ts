import { nowhere, quietLog, threadArguments } from "../command/input.ts";
import { encoderArguments } from "../command/tracks.ts";
import { type Device, deviceEncoder } from "./on-device.ts";

// The commands of a hardware encoder's trial, other than the pipeline's own.

const preamble = [...quietLog, ...threadArguments(1), "-y"];

/** Its ladder's smaller rung is still large enough for every device, and it lasts past a ladder's second keyframe. */
export const trialSample = { name: "sample.mkv", heights: [480, 360] };

/** Shapes that move over a still texture. As in footage, software encoders gain much from what stays the same. */
const scene =
  "color=gray:s=214x120:r=25:d=0.04,noise=c0s=30,scale=854:480,loop=-1:1[texture];testsrc2=s=854x480:r=25:d=2.2[shapes];[shapes][texture]blend=all_mode=average:shortest=1,format=yuv420p";

export const trialSampleCommand = [
  preamble,
  ["-filter_complex", scene, "-c:v", "mpeg2video", "-q:v", "1", "-qmin", "1", trialSample.name],
].flat();

function idleEncode(device: Device, size: string, outputs: number, frames: string[]): string[] {
  const source = `testsrc2=s=${size}:r=30:d=0.1,format=yuv420p,loop=-1:3`;
  const output = [
    ["-map", "0", "-filter:v:0", device.encoder.filters.join(",")],
    encoderArguments(deviceEncoder(device, "veryfast", {}), "v:0"),
    [...frames, "-f", "null", "-"],
  ].flat();
  return [...preamble, "-f", "lavfi", "-i", source, ...Array.from({ length: outputs }, () => output).flat()];
}

/** Opens so many sessions at once. */
export function sessionsCommand(device: Device, sessions: number): string[] {
  return idleEncode(device, "640x360", sessions, ["-frames:v", "2"]);
}

/** Feeds the encoder 1080p frames that cost nothing to make, until it is stopped. */
export function paceCommand(device: Device): string[] {
  return ["-stats_period", "0.1", ...idleEncode(device, "1920x1080", 1, ["-frames:v", "3000"])];
}

/** Logs the SSIM of a video against the sample. Frames are paired by their numbers. */
export function trialScoreCommand(made: string): string[] {
  const graph = "[0:v]settb=1,setpts=N[made];[1:v]settb=1,setpts=N[own];[made][own]ssim";
  const inputs = [made, trialSample.name].flatMap((name) => ["-threads", "1", "-i", name]);
  return [...threadArguments(1), ...inputs, "-filter_complex", graph, "-fps_mode", "passthrough", ...nowhere];
}

export function parseTrialScore(log: string): number {
  return Number(/SSIM .*All:(\S+)/.exec(log)?.[1] ?? 0);
}
