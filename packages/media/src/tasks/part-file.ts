import * as z from "zod";
import { type Excerpts, excerptsSchema } from "../contents/excerpts.ts";
import { contentOf, findBoxes, sampleTables } from "../probe/boxes.ts";
import type { ReadAt } from "../probe/promised-size.ts";
import type { Damage } from "../verify/damage.ts";

// A part ends with a trailer, an MP4 box that readers skip, which holds the damage that was met in making it and
// excerpts of its source. Its last four bytes are its length, so that it is found after raw frames too.

const trailerType = "skip";
const trailer = z.object({
  errors: z.int(),
  lostPackets: z.record(z.string(), z.int()),
  excerpts: excerptsSchema.optional(),
});

export function trailerBox(damage: Damage, excerpts?: Excerpts): Uint8Array {
  const box = Buffer.from(`size${trailerType}${JSON.stringify({ ...damage, excerpts })}size`);
  box.writeUInt32BE(box.length);
  box.writeUInt32BE(box.length, box.length - 4);
  return box;
}

/** Undefined unless the part has its trailer. `bytes` is the length of what comes before the trailer. */
export async function readTrailer(
  read: ReadAt,
  size: number,
): Promise<{ damage: Damage; excerpts?: Excerpts; bytes: number } | undefined> {
  const length = size < 12 ? 0 : Buffer.from(await read(size - 4, 4)).readUInt32BE();
  if (length < 12 || length > Math.min(size, 2 ** 16)) return undefined;
  const box = Buffer.from(await read(size - length, length));
  if (box.toString("latin1", 4, 8) !== trailerType) return undefined;
  const { excerpts, ...damage } = trailer.parse(JSON.parse(box.toString("utf8", 8, length - 4)));
  return { damage, excerpts, bytes: size - length };
}

/** How many packets a part's one track holds, and all that a decoder is told of them. This spares a process for each. */
export async function readPartTrack(
  read: ReadAt,
  size: number,
): Promise<{ packets: number; format: string }> {
  const inTable = (type: string) => findBoxes(read, { from: 0, to: size }, [...sampleTables, type]);
  const [[sizes], [description]] = [await inTable("stsz"), await inTable("stsd")];
  if (!sizes || !description) return { packets: 0, format: "" };
  const entry = await contentOf(read, description);
  // ffmpeg ends the description with the track's own bitrate.
  const bitrate = entry.lastIndexOf("btrt");
  return {
    packets: (await contentOf(read, sizes, 12)).readUInt32BE(8),
    format: entry.toString("hex", 0, bitrate < 0 ? undefined : bitrate),
  };
}
