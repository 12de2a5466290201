import { boxIn, contentOf, findBoxes, movieOf } from "../probe/boxes.ts";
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
  for (const track of (await movieOf(read, size)).tracks) {
    const [header] = await findBoxes(read, track, ["tkhd"]);
    if (!header || (await boxIn(read, track, "hdlr"))?.handler !== "sbtl") continue;
    changes.push({
      position: header.from + 3,
      byte: (await contentOf(read, header, 4)).readUInt8(3) & ~enabled,
    });
  }
  return changes;
}
