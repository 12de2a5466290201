import { type HardwareEncoder, type HardwareWish, type Recipe, type Speed, videoEncoders } from "@ffleet/job";
import { deviceCost } from "../plan/cost.ts";
import type { Encoder, Plan, Rendition } from "../plan/plan.ts";
import { isSeekable } from "../tasks/decode.ts";
import { isHdr } from "../video/filters.ts";
import { keepsCaptions } from "../video/tracks.ts";

/** A hardware encoder on one host, with what its trial has found. */
export interface Device {
  encoder: HardwareEncoder;
  /** Its render node, if it is told which to use. */
  node?: string;
  /** The setting that scores as the software encoder's usual CRF does. */
  quality: number;
  /** How it stays under a ceiling on the bitrate. Absent if it cannot. */
  capping?: HardwareWish["capping"];
}

/** Left alone, some hardware encoders put a keyframe in every 12 frames. */
const usualKeyframeInterval = 250;

/** A CRF that a search has found only just meets its floor, and a device's match for it is a guess. */
const searchMargin = 2;

/** The speed that a job asks for, if it allows hardware. */
export function hardwareSpeed({ options }: Recipe): Speed | undefined {
  return "hardware" in options && options.hardware === "auto" ? options.speed : undefined;
}

/** Whether a device can make a plan's picture, and lose nothing that the software encoder keeps. */
export function suitsDevice(plan: Plan, { encoder, capping }: Pick<Device, "encoder" | "capping">): boolean {
  const { video } = plan;
  if (video?.renditions[0].encoder?.name !== videoEncoders[encoder.codec].name) return false;
  const { stream } = video;
  // Trials cover only 8-bit 4:2:0, to which every other plan converts its picture.
  const isUntried = "shrinking" in plan && (stream.pixelFormat !== "yuv420p" || isHdr(stream));
  // Any host may be asked for the next segment of a seekable MP4, and they all share one header.
  if (isUntried || isSeekable(plan) || stream.still || keepsCaptions(video)) return false;
  return capping !== undefined || video.renditions.every(({ ceiling }) => ceiling === undefined);
}

/** A device's match for a software encoder's quality, keyframes and ceiling. */
export function deviceEncoder(
  device: Device,
  speed: Speed,
  software: Encoder["options"],
  margin = 0,
): Encoder {
  const { encoder, node, capping } = device;
  const { usual } = videoEncoders[encoder.codec].crf;
  const { crf = usual, g = usualKeyframeInterval, maxrate, bufsize, tag } = software;
  const { lowest, highest, perCrf } = encoder.quality;
  const matched = Math.round(device.quality + (Number(crf) - margin - usual) * perCrf);
  const quality = Math.min(highest, Math.max(lowest, matched));
  const ceiling = maxrate ? { maxrate: Number(maxrate), bufsize: Number(bufsize) } : undefined;
  const own = encoder.options({ speed, quality, node, ceiling, capping });
  // Without B-frames, no keyframe needs an earlier frame and uneven times are kept, on any maker's device.
  return { name: encoder.name, options: { ...own, g, bf: 0, ...(tag && { tag }) } };
}

/** The same plan with another encoder. Decoding and filters stay on the CPU. */
export function onDevice<P extends Plan>(plan: P, device: Device, speed: Speed): P {
  if (!plan.video) return plan;
  const margin = "shrinking" in plan ? searchMargin : 0;
  const moved = ({ filters, encoder, ...rest }: Rendition): Rendition => ({
    ...rest,
    filters: [...filters, ...device.encoder.filters],
    encoder: encoder && deviceEncoder(device, speed, encoder.options, margin),
  });
  const [top, ...smaller] = plan.video.renditions;
  return {
    ...plan,
    video: { ...plan.video, renditions: [moved(top), ...smaller.map(moved)] },
    cost: deviceCost(plan.video, speed, plan.cost),
  };
}
