import { posix } from "node:path";

/** For each kind of file that names others: how it does so. */
const references: Record<string, RegExp | undefined> = {
  // On lines of their own, and in attributes.
  ".m3u8": /^[^#\s].*$|(?<=URI=")[^"]+/gm,
  // As the pictures of a storyboard's cues.
  ".vtt": /^\S+(?=#xywh=)/gm,
};

/** A music player's playlist names the user's own files, and has neither tag. */
const streamTag = /^#EXT-X-(TARGETDURATION|STREAM-INF):/m;

export function namedIn(name: string, text: string): string[] {
  const pattern = references[posix.extname(name)];
  return [...new Set(pattern && text.match(pattern))];
}

/** The playlist as it must read one folder further up. */
export function fromAbove(name: string, text: string, subfolder: string): string {
  const pattern = references[posix.extname(name)];
  return pattern ? text.replace(pattern, (named) => `${subfolder}/${named}`) : text;
}

/**
 * Those of a folder's files that are no part of what it plays: neither its `index`, nor a stream's playlist at its
 * top, nor named by one of these, directly or through other playlists. Names have forward slashes.
 */
export async function unlistedFiles(
  files: string[],
  index: string,
  read: (name: string) => Promise<string>,
): Promise<string[]> {
  const unlisted = new Set(files);
  async function follow(name: string, isNamed: boolean): Promise<void> {
    if (!unlisted.has(name)) return;
    const text = name === index || name.endsWith(".m3u8") ? await read(name) : "";
    const isPlaylist = name.endsWith(".m3u8") ? streamTag.test(text) : name === index;
    if (isNamed || isPlaylist) unlisted.delete(name);
    if (!isPlaylist) return;
    for (const named of namedIn(name, text))
      await follow(posix.join(posix.dirname(name), named.trim()), true);
  }
  await follow(index, true);
  for (const name of files) if (/^[^/]+\.m3u8$/.test(name)) await follow(name, false);
  return [...unlisted];
}
