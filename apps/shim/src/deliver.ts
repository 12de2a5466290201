import { createReadStream } from "node:fs";
import { chmod, mkdir, open, readdir, rename, stat } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { pipeline } from "node:stream/promises";
import { hasCode } from "@ffleet/job";

/**
 * Leaves a file as ffmpeg would have. A new one has the caller's owner and umask. An old one is written in place,
 * because the caller may hold it open, as pydub does, or reach it through a link.
 */
async function place(from: string, to: string, mayReplace: boolean): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  const created = await open(to, "wx").catch((error: unknown) => {
    if (!mayReplace || !hasCode(error, "EEXIST")) throw error;
  });
  if (created) {
    const [made, wanted] = await Promise.all([stat(from), created.stat()]);
    if (made.dev === wanted.dev && made.uid === wanted.uid && made.gid === wanted.gid) {
      // Some shares have no modes.
      await Promise.all([created.close(), chmod(from, wanted.mode).catch(() => {})]);
      return rename(from, to);
    }
  }
  await pipeline(createReadStream(from), (created ?? (await open(to, "w"))).createWriteStream());
}

/** Moves a job's files into the caller's folder. Playlists go last, so that they never name a file that is missing. */
export async function deliver(output: string, folder: string, guarded: string[]): Promise<void> {
  const entries = await readdir(output, { recursive: true, withFileTypes: true });
  const names = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(output, join(entry.parentPath, entry.name)));
  const isPlaylist = (name: string) => Number(/\.(m3u8|mpd)$/i.test(name));
  for (const name of names.sort((a, b) => isPlaylist(a) - isPlaylist(b)))
    await place(join(output, name), join(folder, name), !guarded.includes(name));
}
