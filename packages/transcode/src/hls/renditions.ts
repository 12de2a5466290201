import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { ignoring } from "@ffleet/job";
import { codecString, type Listed, parsePlaylist, renditionNames, type Written } from "@ffleet/media";

async function readRendition(folder: string, name: string): Promise<Written | undefined> {
  const playlist = parsePlaylist(await readFile(join(folder, `${name}.m3u8`), "utf8"));
  const codec = playlist.init && (await codecString(await readFile(join(folder, playlist.init))));
  const segments = [];
  for (const { name, seconds } of playlist.segments) {
    const { size } = await stat(join(folder, name));
    if (size > 0 && seconds > 0) segments.push({ name, seconds, bytes: size });
  }
  return codec && segments.length > 0 ? { ...playlist, codec, segments } : undefined;
}

/** By name, the video and audio renditions that have something to play and lack no file that they list. */
export async function readRenditions(folder: string, plan: Listed): Promise<Map<string, Written>> {
  const { video, audio } = renditionNames(plan);
  const written = new Map<string, Written>();
  for (const name of [...video, ...audio]) {
    const rendition = await readRendition(folder, name).catch(ignoring("ENOENT"));
    if (rendition) written.set(name, rendition);
  }
  return written;
}
