/** A WebP's chunks, each with its name and length. */
export function webpChunks(file: Buffer): Buffer[] {
  const chunks = [];
  for (let at = 12; at + 8 <= file.length; ) {
    const end = at + 8 + 2 * Math.ceil(file.readUInt32LE(at + 4) / 2);
    chunks.push(file.subarray(at, end));
    at = end;
  }
  return chunks;
}

export function webpChunk(name: string, ...contents: Buffer[]): Buffer {
  const body = Buffer.concat(contents);
  const head = Buffer.from(`${name}....`);
  head.writeUInt32LE(body.length, 4);
  return Buffer.concat([head, body, Buffer.alloc(body.length % 2)]);
}

export const webpFile = (...chunks: Buffer[]) => webpChunk("RIFF", Buffer.from("WEBP"), ...chunks);

export const isChunk = (name: string) => (chunk: Buffer) => chunk.toString("latin1", 0, 4) === name;

/** Each frame of an animation as a still, end to end, which is how an ffmpeg before 9 can decode them. */
export function webpFrames(file: Buffer): Buffer {
  // A frame's place, size and length come before its picture.
  const frames = webpChunks(file).filter(isChunk("ANMF"));
  return Buffer.concat(frames.map((frame) => webpFile(frame.subarray(24))));
}
