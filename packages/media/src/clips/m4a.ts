import { boxIn, movieOf } from "../probe/boxes.ts";
import { descriptionsOf, isTrimmed } from "../probe/mp4-tracks.ts";
import type { ReadAt } from "../probe/promised-size.ts";

const lowComplexity = 2;
const aacRates = [
  96_000, 88_200, 64_000, 48_000, 44_100, 32_000, 24_000, 22_050, 16_000, 12_000, 11_025, 8000,
];

/**
 * What tag readers get wrong of AAC-LC in MP4: they go by a field that says "stereo" for mono, and count the
 * encoder's delay into the length. Undefined for any other codec, and for a file that an edit list trims.
 */
export async function readM4a(read: ReadAt, size: number) {
  const {
    movie,
    tracks: [track],
  } = await movieOf(read, size);
  const header = movie && (await boxIn(read, movie, "mvhd"));
  if (!header || !track || (await isTrimmed(read, track, "audio", header.timescale))) return undefined;
  const [description] = await descriptionsOf(read, track, "audio");
  // AAC's own header is in the innermost of three descriptors.
  const descriptor = (description && (await boxIn(read, description, "esds")))?.esd;
  const [high = 0, low = 0] = descriptor?.findDescriptor(4)?.findDescriptor(5)?.data ?? [];
  const sampleRate = aacRates[((high & 7) << 1) | (low >> 7)];
  if (high >> 3 !== lowComplexity || !sampleRate) return undefined;
  const seconds = header.duration / header.timescale;
  return { codec: "aac", profile: "LC", seconds, sampleRate, channels: (low >> 3) & 15 };
}
