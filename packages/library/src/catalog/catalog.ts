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
export class Catalog {
  readonly entries: RecordStore<Entry>;
  readonly folders: RecordStore<Folder>;
  readonly viewers: RecordStore<Focus>;
  readonly needs: RecordStore<Need>;
  readonly tiers: RecordStore<GivenTier>;
  readonly segments: RecordStore<SegmentsRecord>;
  readonly names: OutputNames;
  /** For what can be made again at any time. */
  readonly cache: string;

  constructor(out: string) {
    const home = join(out, ".ffleet", "library");
    this.entries = new RecordStore(join(home, "files"));
    this.folders = new RecordStore(join(home, "folders"));
    this.viewers = new RecordStore(join(home, "viewers"));
    this.needs = new RecordStore(join(home, "needs"));
    this.tiers = new RecordStore(join(home, "tiers"));
    this.segments = new RecordStore(join(home, "segments"));
    this.cache = join(home, "cache");
    this.names = new OutputNames(join(home, "names"));
  }

  /** Only an entry with an output holds anything that a probe cannot find out again. */
  save(entry: Entry): Promise<void> {
    return this.entries.write(entry.id, entry, { fsync: nameOf(entry) !== undefined });
  }
}

/** The folders that hold a path, the outermost first. */
export function foldersAround(path: string, folders: Folder[]): Folder[] {
  return folders
    .filter((folder) => isInside(path, folder.path))
    .sort((a, b) => a.path.length - b.path.length);
}
