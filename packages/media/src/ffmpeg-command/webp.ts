import type { MediaFacts } from "../probe/facts.ts";
import { parseFacts } from "../probe/parse.ts";
import type { ReadAt } from "../probe/promised-size.ts";

/** The facts of an animated WebP, from its chunks. ffmpeg has long written such files, but reads them only from 9 on. */
export async function readAnimatedWebp(read: ReadAt, size: number): Promise<MediaFacts> {
  let [width, height, frames, milliseconds] = [0, 0, 0, 0];
  for (let at = 12; at + 24 <= size; ) {
    const chunk = Buffer.from(await read(at, 24));
    const [name, length] = [chunk.toString("latin1", 0, 4), chunk.readUInt32LE(4)];
    at += 8 + length + (length % 2);
    if (name === "VP8X") [width, height] = [1 + chunk.readUIntLE(12, 3), 1 + chunk.readUIntLE(15, 3)];
    if (name === "ANMF" && at <= size)
      [frames, milliseconds] = [frames + 1, milliseconds + chunk.readUIntLE(20, 3)];
  }
  const duration = milliseconds / 1000;
  const stream = { index: 0, codec_type: "video", codec_name: "webp_anim", width, height, duration };
  return parseFacts({ format: { format_name: "webp_anim", duration }, streams: frames > 0 ? [stream] : [] });
}
