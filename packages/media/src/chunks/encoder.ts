import type { Encoder } from "../plan/plan.ts";
import { withParameters } from "../video/encoders.ts";
import type { Chunk } from "./part.ts";

/** Gives a chunk the keyframes that a whole encode would have in it. In calm video they are most of the size. */
function keyframeInterval({ framesBefore, frames }: Chunk, usualInterval: number): number {
  if (frames < 2 * usualInterval) return usualInterval;
  const keyframesUpTo = (frame: number) => Math.ceil(frame / usualInterval);
  return Math.ceil(frames / (keyframesUpTo(framesBefore + frames) - keyframesUpTo(framesBefore)));
}

/** A chunk's headers must depend on neither its content nor the thread count, so that all can share them. */
export function chunkEncoder(encoder: Encoder, chunk: Chunk): Encoder {
  return withParameters(encoder, ({ usualKeyframeInterval: usual, stitchable, continuing }) =>
    [usual && `keyint=${keyframeInterval(chunk, usual)}`, stitchable, chunk.position > 0 && continuing]
      .filter(Boolean)
      .join(":"),
  );
}
