import { mostIndexBytes } from "../probe/boxes.ts";
import { childrenOf, field, ids, readMatroska } from "../probe/ebml.ts";
import type { Readable } from "../probe/layouts.ts";
import { outerLabels, unreadBox } from "./mp4.ts";

// What ffmpeg does not read, ffprobe does not report, so no comparison of reports can miss it. Only an output that takes
// its source's own headers keeps such things.

/** XMP lies among a file's headers or at its end, and begins with a mark by which it is found in any container. */
async function hasXmp({ read, size }: Readable): Promise<boolean> {
  const length = Math.min(size, 2 ** 20);
  const ends = [await read(0, length), await read(size - length, length)];
  return ends.some((bytes) => Buffer.from(bytes).includes("<x:xmpmeta"));
}

async function unreadElement({ read, size }: Readable): Promise<string | undefined> {
  const editions = childrenOf(await readMatroska(read, size, ids.chapters), ids.edition);
  if (editions.length > 1 || field(editions[0], ids.editionIsOrdered)) return "editions";
  if (childrenOf(editions[0], ids.chapter).some((chapter) => childrenOf(chapter, ids.chapter).length > 0))
    return "chapters inside chapters";
  const languages = childrenOf(await readMatroska(read, size, ids.tracks), ids.trackEntry)
    .flatMap((track) => childrenOf(track, ids.ietfLanguage))
    .map((bytes) => Buffer.from(bytes).toString());
  return languages.some((language) => language.includes("-"))
    ? "a language with a region or a script"
    : undefined;
}

/** Something of a file that its output would lose without a trace, in words. */
export async function unreadPart(
  file: Readable,
  container: string,
  takesHeaders: boolean,
): Promise<string | undefined> {
  if (takesHeaders) {
    const labels = container === "mov" ? await outerLabels(file) : [];
    return labels.some(({ from, to }) => to - from > mostIndexBytes)
      ? "over 64 MB beside its tracks"
      : undefined;
  }
  if (await hasXmp(file)) return "XMP";
  if (container === "mov") return unreadBox(file);
  return container === "matroska" ? unreadElement(file) : undefined;
}
