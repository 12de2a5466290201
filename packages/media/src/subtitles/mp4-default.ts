import { boxIn, contentOf, findBoxes, movieOf } from "../probe/boxes.ts";
import type { Patch, Readable } from "../probe/layouts.ts";
import type { Labelled } from "./cue.ts";

const enabled = 1;

/** Where no subtitle track is the default, ffmpeg makes the first one so, and players would show it to everyone. */
export async function unaskedDefaults({ read, size }: Readable, tracks: Labelled[]): Promise<Patch[]> {
  if (tracks.length === 0 || tracks.some(({ isDefault }) => isDefault)) return [];
  const patches = [];
  for (const track of (await movieOf(read, size)).tracks) {
    const [header] = await findBoxes(read, track, ["tkhd"]);
    if (!header || (await boxIn(read, track, "hdlr"))?.handler !== "sbtl") continue;
    const flags = (await contentOf(read, header, 4)).readUInt8(3);
    patches.push({ position: header.from + 3, bytes: Uint8Array.of(flags & ~enabled) });
  }
  return patches;
}
