import { isInterlaced, type VideoStream } from "../probe/facts.ts";
import { isFullRange, isHdr } from "./filters.ts";
import { hasSquarePixels } from "./geometry.ts";

const playableProfiles = ["Constrained Baseline", "Baseline", "Main", "High"];

/** Hardware refuses H.264 above level 5.2. A picture that is too large or too fast for that has no choice. */
function overstatesLevel({ codec, level = 0, width, height, frameRate }: VideoStream): boolean {
  const blocks = Math.ceil(width / 16) * Math.ceil(height / 16);
  const fits = blocks <= 36_864 && blocks * frameRate <= 2_073_600 && Math.max(width, height) <= 8688;
  return codec === "h264" && level > 52 && fits;
}

/** Why browsers would not play a video stream correctly. It decides what is copied, and it checks every output. */
export function whyUnplayable(stream: VideoStream): string | undefined {
  const reasons: [boolean, string][] = [
    [isHdr(stream), "it is HDR"],
    [isInterlaced(stream), "it is interlaced"],
    [stream.pixelFormat !== "yuv420p" || isFullRange(stream), "it is not 8-bit 4:2:0 in limited range"],
    [!playableProfiles.includes(stream.profile ?? ""), "browsers do not play its profile"],
    [overstatesLevel(stream), "its level is above 5.2"],
    [stream.rotation !== 0 || stream.isMirrored, "it is rotated or mirrored"],
    [stream.isCropped, "its container crops it"],
    [!hasSquarePixels(stream), "its pixels are not square"],
  ];
  return reasons.find(([applies]) => applies)?.[1];
}
