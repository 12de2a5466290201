import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const everyBytes = 4 * 2 ** 20;

let collect: ((options: { type: "minor" }) => void) | undefined;
let uncollected = 0;

/**
 * Passes chunks on, and frees those that have been used. Node allocates each anew, and V8 would let 32 MB of them pile
 * up, which costs the process twice that. A collection of the young objects takes about a millisecond.
 */
export async function* collecting(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    yield chunk;
    if ((uncollected += chunk.length) < everyBytes) continue;
    uncollected = 0;
    if (!collect) setFlagsFromString("--expose-gc");
    (collect ??= runInNewContext("gc"))({ type: "minor" });
  }
}
