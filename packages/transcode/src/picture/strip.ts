import { crc32 } from "node:zlib";
import { orientationIn } from "@ffleet/media";

// A photo says where, when and by whom it was taken, in several formats. So only what shows it right is kept.

const pngSignature = Buffer.from("89504e470d0a1a0a", "hex");
const pngChunks =
  /^(IHDR|PLTE|IDAT|IEND|tRNS|gAMA|cHRM|sRGB|iCCP|cICP|mDCV|cLLI|sBIT|pHYs|bKGD|acTL|fcTL|fdAT)$/;

export const jpeg = {
  start: 0xd8,
  end: 0xd9,
  scan: 0xda,
  jfif: 0xe0,
  exif: 0xe1,
  profile: 0xe2,
  adobe: 0xee,
  comment: 0xfe,
};
const exifHeader = "Exif\0\0";

/** EXIF data that holds nothing but the orientation in `exif`, if that turns or mirrors the picture. */
function onlyOrientation(exif: Buffer): Buffer | undefined {
  const orientation = orientationIn(exif);
  if (!orientation) return undefined;
  // A header, one directory of one entry, and no further directory.
  return Buffer.from(
    ["4d4d002a00000008", "0001", `0112000300000001000${orientation}0000`, "00000000"].join(""),
    "hex",
  );
}

export function pngChunk(type: string, data: Buffer): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

function* strippedPng(png: Buffer): Generator<Buffer> {
  yield pngSignature;
  for (let at = pngSignature.length, type = ""; at + 8 <= png.length && type !== "IEND"; ) {
    const chunk = png.subarray(at, at + 12 + png.readUInt32BE(at));
    type = chunk.toString("latin1", 4, 8);
    const exif = type === "eXIf" && onlyOrientation(chunk.subarray(8, -4));
    if (exif) yield pngChunk(type, exif);
    else if (pngChunks.test(type)) yield chunk;
    at += chunk.length;
  }
}

export function jpegSegment(marker: number, data: Buffer): Buffer {
  const length = data.length + 2;
  return Buffer.concat([Buffer.from([0xff, marker, length >> 8, length]), data]);
}

/** What is kept of a segment's data. */
function keptOf(marker: number, data: Buffer): Buffer | undefined {
  const text = data.toString("latin1", 0, 32);
  // After the density come the size and the pixels of a thumbnail, which may show what was cropped away.
  if (marker === jpeg.jfif && text.startsWith("JFIF\0") && data.length >= 14)
    return Buffer.concat([data.subarray(0, 12), Buffer.alloc(2)]);
  if (marker === jpeg.exif && text.startsWith(exifHeader)) {
    const exif = onlyOrientation(data.subarray(exifHeader.length));
    return exif && Buffer.concat([Buffer.from(exifHeader), exif]);
  }
  const isKept =
    marker < jpeg.jfif ||
    (marker === jpeg.profile && text.startsWith("ICC_PROFILE\0")) ||
    (marker === jpeg.adobe && text.startsWith("Adobe")) ||
    // ffmpeg's own comments, by which it knows the range of the colours.
    (marker === jpeg.comment && data.length < 32 && /^(Lavc[\d.]+|CS=ITU601)$/.test(text.replace("\0", "")));
  return isKept ? data : undefined;
}

/** Where the next segment begins. Stuffed bytes, padding and restart markers are part of a scan. */
function nextMarker(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1] ?? 0;
    if (marker >= 0xc0 && marker < 0xff && (marker < 0xd0 || marker > jpeg.start)) return at;
  }
  return bytes.length;
}

/** Each with the scan that follows it, if any. Phones put further pictures and whole videos after the last. */
export function* jpegSegments(bytes: Buffer): Generator<{ marker: number; data: Buffer; scan: Buffer }> {
  for (let at = nextMarker(bytes, 0); at + 4 <= bytes.length && bytes[at + 1] !== jpeg.end; ) {
    const marker = bytes.readUInt8(at + 1);
    const end = at + 2 + Math.max(2, bytes.readUInt16BE(at + 2));
    const next = nextMarker(bytes, end);
    yield {
      marker,
      data: bytes.subarray(at + 4, end),
      scan: bytes.subarray(end, marker === jpeg.scan ? next : end),
    };
    at = next;
  }
}

function* strippedJpeg(bytes: Buffer): Generator<Buffer> {
  yield Buffer.from([0xff, jpeg.start]);
  for (const { marker, data, scan } of jpegSegments(bytes)) {
    const kept = keptOf(marker, data);
    if (kept) yield* [jpegSegment(marker, kept), scan];
  }
  yield Buffer.from([0xff, jpeg.end]);
}

/** A PNG or a JPEG with the same pixels, orientation and colour profile, and no other metadata. */
export function stripPicture(picture: Buffer): Buffer {
  const isPng = picture.subarray(0, pngSignature.length).equals(pngSignature);
  return Buffer.concat([...(isPng ? strippedPng(picture) : strippedJpeg(picture))]);
}
