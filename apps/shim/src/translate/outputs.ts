import { dirname, join, relative } from "node:path";
import type { Disk } from "../disk.ts";
import { type FileArguments, optionValue, words } from "./command-line.ts";
import { pathOf } from "./files.ts";
import { NotAJob } from "./not-a-job.ts";

/** A file that a command writes, or a pattern for several. */
export interface Target {
  /** As the caller wrote it. */
  url: string;
  /** The real folder that holds all of it. */
  folder: string;
  /** From there on. */
  name: string;
  /** Whether ffmpeg would ask before it replaces a file there. It never asks for a playlist or a numbered file. */
  isGuarded: boolean;
  exists: boolean;
}

/** Devices, servers, and muxers that choose their own files. */
const localFormats =
  words(`alsa audiotoolbox caca decklink fbdev opengl oss pulse sdl sdl2 sndio v4l2 video4linux2 xv
  rtp rtp_mpegts rtsp sap whip tee fifo hds smoothstreaming webm_chunk`);

const segmentingFormats = words("hls dash segment ssegment stream_segment");

const imageName = /\.(png|jpe?g|bmp|tiff?|tga|p[abgp]m|dpx|exr|jp2|jxl|qoi|webp)$/i;

/** Whether ffmpeg takes a name for a pattern of numbered pictures. */
export function isImageSequence({ url, options }: FileArguments): boolean {
  const format = optionValue(options, "f");
  return /%\d*d/.test(url) && (format ? format === "image2" : imageName.test(url));
}

export function writesManyFiles(output: FileArguments): boolean {
  const format = optionValue(output.options, "f");
  if (format && localFormats.has(format)) throw new NotAJob(`-f ${format} does not write one plain file`);
  return (
    isImageSequence(output) || (format ? segmentingFormats.has(format) : /\.(m3u8|mpd)$/i.test(output.url))
  );
}

export function findTarget(url: string, isGuarded: boolean, disk: Disk): Target {
  const path = pathOf(url);
  // The hls muxer makes the folders that it names after its variants.
  const [, parent = "", name = ""] = /^(.*?\/)??((?:[^/]*%v[^/]*\/)?[^/]*)$/s.exec(path) ?? [];
  const [folder, entry] = [disk.look(parent || "."), disk.look(path)];
  if (entry && entry.kind !== "file") throw new NotAJob(`${path} is not a plain file`);
  if (name === "" || folder?.kind !== "folder" || !(entry ?? folder).isWritable)
    throw new NotAJob(`${path} cannot be written`);
  if (!isGuarded && parent.includes("%")) throw new NotAJob(`${parent} may be a pattern for folders`);
  return { url, folder: folder.realPath, name, isGuarded, exists: entry !== undefined };
}

/** The innermost folder that holds all the targets. The job's output stands for it, so playlists' paths stay right. */
export function commonFolder(targets: Target[]): string {
  let common = targets[0]?.folder ?? "/";
  while (targets.some(({ folder }) => /^\.\.(\/|$)/.test(relative(common, folder)))) common = dirname(common);
  return common;
}

/** A target's path from the folder `common`. */
export function pathFrom(common: string, { folder, name }: Target): string {
  const way = relative(common, folder);
  if (way.includes("%")) throw new NotAJob(`${folder} may be taken for a pattern`);
  return join(way, name);
}
