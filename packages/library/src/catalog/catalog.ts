import { join } from "node:path";
import { isInside } from "@ffleet/storage";
import type { GivenTier } from "../queueing/given-tiers.ts";
import type { Focus, Need } from "../queueing/tiers.ts";
import type { ConversionOptions } from "../types.ts";
import { type Entry, nameOf } from "./entry.ts";
import { OutputNames } from "./output-names.ts";
import { RecordStore } from "./record-store.ts";

/** A folder that was scanned, with the options of its last scan. */
export interface Folder {
  /** Its real path. */
  path: string;
  options: ConversionOptions;
}

/** Where a file's segments are kept, as its job last told. */
export interface SegmentsRecord {
  /** That of its job. */
  key: string;
  /** Their staging folder's name, and in it their header's. */
  folder: string;
  init: string;
}

/** All that a library keeps on disk. It lies in the output folder, hidden. */
export function openCatalog(out: string) {
  const home = join(out, ".ffleet", "library");
  const entries = new RecordStore<Entry>(join(home, "files"));
  return {
    entries,
    folders: new RecordStore<Folder>(join(home, "folders")),
    viewers: new RecordStore<Focus>(join(home, "viewers")),
    needs: new RecordStore<Need>(join(home, "needs")),
    tiers: new RecordStore<GivenTier>(join(home, "tiers")),
    segments: new RecordStore<SegmentsRecord>(join(home, "segments")),
    names: new OutputNames(join(home, "names")),
    /** For what can be made again at any time. */
    cache: join(home, "cache"),
    /** Only an entry with an output holds anything that a probe cannot find out again. */
    save: (entry: Entry) => entries.write(entry.id, entry, { fsync: nameOf(entry) !== undefined }),
  };
}

/** The folders that hold a path, the outermost first. */
export function foldersAround(path: string, folders: Folder[]): Folder[] {
  return folders
    .filter((folder) => isInside(path, folder.path))
    .sort((a, b) => a.path.length - b.path.length);
}
