import type { Stats } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { extensionOf, messageOf } from "@ffleet/job";
import pMap from "p-map";

const setOf = (words: string) => new Set(words.split(/\s+/));

const videoExtensions = setOf(
  `3g2 3gp 3gpp asf avi divx dv dvr-ms f4v flv m1v m2t m2ts m2v m4v mkv mod mov mp4 mpe mpeg mpg mts mxf ogm ogv qt rm
   rmvb tod ts vob webm wmv wtv y4m`,
);

const audioExtensions = setOf(
  `3ga aac ac3 aif aifc aiff alac amr ape au awb bwf caf dff dsf dts ec3 eac3 flac m4a m4b m4r mka mp2 mp3 mpc mpga oga
   ogg opus ra rf64 spx tak thd tta voc w64 wav wave weba wma wv`,
);

/** Where NAS boxes, Windows, macOS and Plex keep previews, snapshots and deleted files. */
const clutter = new Set(
  `@eadir,#recycle,#snapshot,@sharebin,@recycle,@recently-snapshot,@transcode,~snapshot,$recycle.bin,recycler,
   system volume information,lost+found,__macosx,network trash folder,temporary items,plex versions`.split(
    /,\s*/,
  ),
);

const isTheUsers = (name: string) => !name.startsWith(".") && !clutter.has(name.toLowerCase());

/** What downloaders keep beside a file that already has its final name. */
const downloadMarkers = [".aria2", ".part", ".crdownload"];

/** On a network mount each file costs a round trip, so several are asked about at once. */
const concurrency = 16;

export function isVideoName(name: string): boolean {
  return videoExtensions.has(extensionOf(name));
}

function isMedia(name: string): boolean {
  return isVideoName(name) || audioExtensions.has(extensionOf(name));
}

/** Whether a search would take the file at this path, written with slashes. */
export function isMediaPath(path: string): boolean {
  return isMedia(path) && path.split("/").every(isTheUsers);
}

export interface FileStamp {
  bytes: number;
  /** In whole milliseconds. */
  modified: number;
  /** The change time, likewise, which no program can put back. */
  changed: number;
}

export function stampOf({ size = 0, mtimeMs = 0, ctimeMs = 0 }: Partial<Stats> = {}): FileStamp {
  return { bytes: size, modified: Math.floor(mtimeMs), changed: Math.floor(ctimeMs) };
}

export interface MediaFile extends FileStamp {
  /** From the folder that was searched. */
  relative: string;
  /** Its path, free of links. */
  real: string;
  /** A downloader's marker lies beside it. */
  isDownloading: boolean;
}

export interface Search {
  /** The real path of a folder to leave out. */
  except?: string;
  onUnreadable: (problem: string) => void;
  /** Gets each folder's real path, before that folder is read. */
  onFolder?: (real: string) => void;
}

/** The media in a folder and below, by name. Links are followed, but never in a circle. */
export async function findMedia(folder: string, search: Search): Promise<MediaFile[]> {
  async function visit(within: string, ancestors: string[]): Promise<MediaFile[]> {
    const here = await realpath(join(folder, within));
    if (ancestors.includes(here) || (here === search.except && within !== "")) return [];
    search.onFolder?.(here);
    const listing = await readdir(here, { withFileTypes: true });
    const names = new Set(listing.map(({ name }) => name));
    const wanted = listing
      .filter((entry) => isTheUsers(entry.name) && (!entry.isFile() || isMedia(entry.name)))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    // A broken link is kept, so that it is reported as a job that failed.
    const allStats = await pMap(wanted, ({ name }) => stat(join(here, name)).catch(() => undefined), {
      concurrency,
    });

    const found: MediaFile[][] = [];
    for (const [index, entry] of wanted.entries()) {
      const [stats, relative, path] = [allStats[index], join(within, entry.name), join(here, entry.name)];
      if (!stats && entry.name.includes("\uFFFD")) {
        search.onUnreadable(`${path} has a name that is not UTF-8; rename it, for example with convmv`);
      } else if ((stats ?? entry).isDirectory()) {
        await visit(relative, [...ancestors, here]).then(
          (files) => found.push(files),
          (error: unknown) => search.onUnreadable(messageOf(error)),
        );
      } else if (isMedia(entry.name)) {
        const real = entry.isSymbolicLink() ? await realpath(path).catch(() => path) : path;
        const isDownloading = downloadMarkers.some((marker) => names.has(entry.name + marker));
        found.push([{ relative, real, ...stampOf(stats), isDownloading }]);
      }
    }
    return found.flat();
  }

  return visit("", []);
}
