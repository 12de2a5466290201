import { stat } from "node:fs/promises";
import { FleetError } from "@ffleet/job";
import { hashContents, readContents } from "./contents.ts";
import type { Roots } from "./roots.ts";
import { localSource, type Source } from "./source.ts";

/** As `openSource`, for a folder that is read as a whole. Its identity is that of its files. */
export async function openFolderSource(roots: Roots, location: string): Promise<Source> {
  const path = await roots.resolveInput(location);
  const contents = await readContents(path);
  if (!contents) throw new FleetError("INPUT_NOT_FOUND", `${location} does not exist`);
  if (!contents.isFolder) throw new FleetError("INPUT_UNREADABLE", `${location} is a file, not a folder`);
  const identity = {
    name: roots.locationOf(path),
    bytes: contents.bytes,
    modified: Math.floor(contents.modified),
  };
  return localSource({ location, path, stats: await stat(path), identity }, () => hashContents(contents));
}
