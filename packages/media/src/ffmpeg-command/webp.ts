import type { MediaFacts } from "../probe/facts.ts";
import { boxesIn, layouts } from "../probe/layouts.ts";
import { parseFacts } from "../probe/parse.ts";
import type { ReadAt } from "../probe/promised-size.ts";

/** The facts of an animated WebP, from its chunks. ffmpeg has long written such files, but reads them only from 9 on. */
export async function readAnimatedWebp(read: ReadAt, size: number): Promise<MediaFacts> {
  let [width, height, frames, milliseconds] = [0, 0, 0, 0];
  for (const chunk of await boxesIn(read, { from: 12, to: size }, layouts.riff, { most: Infinity })) {
    const fields = Buffer.concat([await read(chunk.from, 16)], 16);
    if (chunk.type === "VP8X") [width, height] = [1 + fields.readUIntLE(4, 3), 1 + fields.readUIntLE(7, 3)];
    if (chunk.type === "ANMF" && chunk.to <= size)
      [frames, milliseconds] = [frames + 1, milliseconds + fields.readUIntLE(12, 3)];
  }
  const duration = milliseconds / 1000;
  const stream = { index: 0, codec_type: "video", codec_name: "webp_anim", width, height, duration };
  return parseFacts({ format: { format_name: "webp_anim", duration }, streams: frames > 0 ? [stream] : [] });
}
