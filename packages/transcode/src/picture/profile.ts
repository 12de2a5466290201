import { deflateSync } from "node:zlib";
import { isChunk, type Size, type ThumbnailPlan, webpChunk, webpChunks, webpFile } from "@ffleet/media";
import { jpeg, jpegSegment, jpegSegments, pngChunk } from "./strip.ts";

function intoJpeg(picture: Buffer, pieces: Buffer[]): Buffer {
  const [first] = jpegSegments(picture);
  const at = 2 + (first?.marker === jpeg.jfif ? 4 + first.data.length : 0);
  const segments = pieces.map((data) => jpegSegment(jpeg.profile, data));
  return Buffer.concat([picture.subarray(0, at), ...segments, picture.subarray(at)]);
}

function intoPng(png: Buffer, profile: Buffer): Buffer {
  const afterHeader = 33;
  const chunk = pngChunk("iCCP", Buffer.concat([Buffer.from("icc\0\0"), deflateSync(profile)]));
  return Buffer.concat([png.subarray(0, afterHeader), chunk, png.subarray(afterHeader)]);
}

function intoWebp(webp: Buffer, profile: Buffer, { width, height }: Size): Buffer {
  const chunks = webpChunks(webp).filter((chunk) => !isChunk("VP8X")(chunk));
  // Its flags say that it has a profile, and whether it has alpha.
  const header = Buffer.alloc(10).fill(chunks.some(isChunk("ALPH")) ? 0x30 : 0x20, 0, 1);
  header.writeUIntLE(width - 1, 4, 3);
  header.writeUIntLE(height - 1, 7, 3);
  return webpFile(webpChunk("VP8X", header), webpChunk("ICCP", profile), ...chunks);
}

/** A plan's picture with the ICC profile of a JPEG. Without it, a phone's photo in Display P3 is shown washed out. */
export function withProfileOf({ format, video }: ThumbnailPlan, picture: Buffer, carrier: Buffer): Buffer {
  const pieces = [...jpegSegments(carrier)]
    .filter(({ marker, data }) => marker === jpeg.profile && data.includes("ICC_PROFILE\0"))
    .map(({ data }) => data);
  const profile = Buffer.concat(pieces.map((data) => data.subarray(14)));
  // One for grey or for ink would be false of the colours that the picture now has.
  if (profile.toString("latin1", 16, 20) !== "RGB ") return picture;
  if (format === "jpg") return intoJpeg(picture, pieces);
  return format === "png" ? intoPng(picture, profile) : intoWebp(picture, profile, video.renditions[0]);
}
