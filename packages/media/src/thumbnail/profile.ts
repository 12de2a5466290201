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

/** A JPEG with the ICC profile of another. Without it, a phone's photo in Display P3 is shown washed out. */
export function withProfileOf(jpeg: Buffer, other: Buffer): Buffer {
  const profile = segmentsOf(other).filter(
    (segment) => segment[1] === app2 && segment.includes("ICC_PROFILE\0"),
  );
  // One for grey or for ink would be false of the colours that the picture now has.
  if (profile[0]?.toString("latin1", 34, 38) !== "RGB ") return jpeg;
  const [first] = segmentsOf(jpeg);
  const at = 2 + (first?.[1] === 0xe0 ? first.length : 0);
  return Buffer.concat([jpeg.subarray(0, at), ...profile, jpeg.subarray(at)]);
}
