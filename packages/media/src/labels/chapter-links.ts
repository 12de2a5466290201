import { boxIn, chunksOf, contentOf, findBoxes, movieOf, sizesOf } from "../probe/boxes.ts";
import type { ReadAt } from "../probe/promised-size.ts";

// An MP4's chapters are the samples of a text track. A sample may have a link after its text (3GPP TS 26.245, 5.17.1.5),
// which neither ffmpeg nor the tag library reads.

/** A title, a link and the link's own text fit in this. */
const mostSampleBytes = 4096;

async function linkIn(sample: Buffer): Promise<string | undefined> {
  if (sample.length < 2) return undefined;
  const read: ReadAt = async (offset, length) => sample.subarray(offset, offset + length);
  const [box] = await findBoxes(read, { from: 2 + sample.readUInt16BE(), to: sample.length }, ["href"]);
  // The range of text that is linked comes first, and then the link's length.
  const fields = box && sample.subarray(box.from + 4, box.to);
  return fields?.toString("utf8", 1, 1 + (fields[0] ?? 0)).replaceAll("\0", "") || undefined;
}

/** The link of each of an MP4's `count` chapters, from the first text track that has a sample for each and any link. */
export async function readChapterLinks(
  read: ReadAt,
  size: number,
  count: number,
): Promise<(string | undefined)[]> {
  for (const track of (await movieOf(read, size)).tracks) {
    if ((await boxIn(read, track, "hdlr"))?.handler !== "text") continue;
    const { count: stored, bytesOf } = await sizesOf(read, track);
    const links = [];
    for await (const { from, first, samples } of stored === count ? chunksOf(read, track) : []) {
      for (let n = 0; n < samples && first + n < count; n++) {
        const sample = { from: from + bytesOf(first, n), to: from + bytesOf(first, n + 1) };
        links.push(await linkIn(await contentOf(read, sample, mostSampleBytes)));
      }
    }
    if (links.some(Boolean)) return links;
  }
  return [];
}
