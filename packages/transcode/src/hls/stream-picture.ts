import { constants } from "node:fs";
import { type FileHandle, open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { hasCode, type ResolvedOptions } from "@ffleet/job";
import {
  chooseRung,
  joinedPictureName,
  masterName,
  parsePlaylist,
  type StreamPicture,
  unusablePicture,
} from "@ffleet/media";

// ffmpeg never sees these playlists, as it would open whatever they name. It gets one file, joined here.

/** A day of two-second segments takes a tenth of this. */
const maxPlaylistBytes = 16 * 2 ** 20;

/** Opens only a plain file that lies in the folder itself. */
async function openPart(folder: string, name: string, maxBytes = Infinity): Promise<FileHandle> {
  const refusal = unusablePicture(
    "is not a whole output of the hls preset: a file that its playlists name is missing",
  );
  if (!/^\w[\w.-]{0,100}$/.test(name)) throw refusal;
  // Without O_NONBLOCK, a named pipe would never open.
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = await open(join(folder, name), flags).catch((error: unknown) => {
    throw hasCode(error, "ENOENT", "ELOOP", "EACCES") ? refusal : error;
  });
  const stats = await file.stat();
  if (stats.isFile() && stats.size <= maxBytes) return file;
  await file.close();
  throw refusal;
}

async function readPlaylist(folder: string, name: string): Promise<string> {
  const file = await openPart(folder, name, maxPlaylistBytes);
  return file.readFile("utf8").finally(() => file.close());
}

/** Finds the picture in an output of the `hls` preset. */
export async function readStreamPicture(
  folder: string,
  options: ResolvedOptions<"web">,
): Promise<StreamPicture> {
  const { name, ...size } = chooseRung(await readPlaylist(folder, masterName), options);
  const { init, segments, hasEnded } = parsePlaylist(await readPlaylist(folder, name));
  if (!init || !hasEnded) throw unusablePicture("is not a finished output of the hls preset");
  const files = [init, ...segments.map(({ name }) => name)];
  // One segment, named over and over, would fill the disk.
  if (new Set(files).size < files.length) throw unusablePicture("names a segment twice");
  return { ...size, folder, files, seconds: segments.reduce((total, { seconds }) => total + seconds, 0) };
}

export async function joinSegments({ folder, files }: StreamPicture, staging: string): Promise<void> {
  async function* blocks() {
    for (const name of files)
      yield* (await openPart(folder, name)).createReadStream({ highWaterMark: 2 ** 20 });
  }
  await writeFile(join(staging, joinedPictureName), blocks());
}
