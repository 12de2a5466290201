import { contentOf, findBoxes } from "../probe/boxes.ts";
import type { ReadAt } from "../probe/promised-size.ts";
import type { Labelled } from "./cue.ts";

const enabled = 1;

/**
 * Where no subtitle track is the default, ffmpeg makes the first one so, and players would show it to everyone.
 * Returns the bytes of an MP4 to write in order to undo that.
 */
export async function unaskedDefaults(read: ReadAt, size: number, tracks: Labelled[]) {
  if (tracks.length === 0 || tracks.some(({ isDefault }) => isDefault)) return [];
  const changes: { position: number; byte: number }[] = [];
  for (const track of await findBoxes(read, { from: 0, to: size }, ["moov", "trak"])) {
    const [[header], [handler]] = [
      await findBoxes(read, track, ["tkhd"]),
      await findBoxes(read, track, ["mdia", "hdlr"]),
    ];
    if (!header || !handler || (await contentOf(read, handler, 12)).toString("latin1", 8) !== "sbtl")
      continue;
    changes.push({
      position: header.from + 3,
      byte: (await contentOf(read, header, 4)).readUInt8(3) & ~enabled,
    });
  }
  return changes;
}
