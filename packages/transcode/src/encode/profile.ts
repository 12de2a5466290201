import { crc32, deflateSync } from "node:zlib";
import { isChunk, type Size, type ThumbnailPlan, webpChunk, webpChunks, webpFile } from "@ffleet/media";

const app2 = 0xe2;
const startOfScan = 0xda;

/** A JPEG's segments before its pixels. */
function segmentsOf(jpeg: Buffer): Buffer[] {
  const segments = [];
  for (let at = 2; at + 4 <= jpeg.length && jpeg[at + 1] !== startOfScan; ) {
    const end = at + 2 + jpeg.readUInt16BE(at + 2);
    segments.push(jpeg.subarray(at, end));
    at = end;
  }
  return segments;
}

function intoJpeg(jpeg: Buffer, segments: Buffer[]): Buffer {
  const [first] = segmentsOf(jpeg);
  const at = 2 + (first?.[1] === 0xe0 ? first.length : 0);
  return Buffer.concat([jpeg.subarray(0, at), ...segments, jpeg.subarray(at)]);
}

function intoPng(png: Buffer, profile: Buffer): Buffer {
  const afterHeader = 33;
  const chunk = Buffer.concat([Buffer.from("....iCCPicc\0\0"), deflateSync(profile), Buffer.alloc(4)]);
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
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
export function withProfileOf({ format, video }: ThumbnailPlan, picture: Buffer, jpeg: Buffer): Buffer {
  const segments = segmentsOf(jpeg).filter(
    (segment) => segment[1] === app2 && segment.includes("ICC_PROFILE\0"),
  );
  const profile = Buffer.concat(segments.map((segment) => segment.subarray(18)));
  // One for grey or for ink would be false of the colours that the picture now has.
  if (profile.toString("latin1", 16, 20) !== "RGB ") return picture;
  if (format === "jpg") return intoJpeg(picture, segments);
  return format === "png" ? intoPng(picture, profile) : intoWebp(picture, profile, video.renditions[0]);
}
