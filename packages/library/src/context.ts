import { lstat } from "node:fs/promises";
import { resolve } from "node:path";
import { ignoring } from "@ffleet/job";
import type { Fleet } from "@ffleet/sdk";
import { readSettings, type Settings } from "@ffleet/settings";
import { resolveLinks, sha256 } from "@ffleet/storage";
import { openCatalog } from "./catalog/catalog.ts";
import { Processes } from "./processes.ts";
import type { LibraryOptions } from "./types.ts";

/** What the parts of a library share. */
export interface LibraryContext {
  fleet: Fleet;
  settings: Settings;
  /** A real path. */
  out: string;
  catalog: ReturnType<typeof openCatalog>;
  processes: Processes;
  /** Of all the library's jobs. */
  group: string;
  onError: (error: Error) => void;
}

export async function openLibraryContext(options: Required<LibraryOptions>): Promise<LibraryContext> {
  const settings = readSettings();
  const out = await resolveLinks(resolve(options.out));
  const group = `library-${sha256(out).slice(0, 8)}`;
  return { ...options, settings, out, catalog: openCatalog(out), processes: new Processes(settings), group };
}

/** Undefined only if nothing is there: a mount that fails must not pass for a file that is gone. */
export function statIfThere(path: string) {
  return lstat(path).catch(ignoring("ENOENT", "ENOTDIR"));
}
