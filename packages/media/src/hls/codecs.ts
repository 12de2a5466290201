import { boxIn, findBoxes } from "../probe/boxes.ts";
import { inMemory } from "../probe/layouts.ts";

/** The RFC 6381 name of what an init segment holds, from its own configuration box. */
export async function codecString(init: Buffer): Promise<string | undefined> {
  const [read, whole] = inMemory(init);
  const [track] = await findBoxes(read, whole, ["moov", "trak"]);
  return track && (await boxIn(read, track, "stsd"))?.entries[0]?.getCodec();
}
