import { basename, dirname, join } from "node:path";
import type { Backend, Output, Stage } from "./backend.ts";
import { Checkpoints } from "./checkpoints.ts";
import { readContents } from "./contents.ts";
import { Destination } from "./destination.ts";
import { openFolderSource } from "./folder-source.ts";
import { RootWatch } from "./health.ts";
import { duplicateFolder } from "./move.ts";
import { removeOutput } from "./own-outputs.ts";
import { localPlace } from "./places.ts";
import { Replacement } from "./replacing/replacement.ts";
import type { Roots } from "./roots.ts";
import { openSource } from "./source.ts";
import {
  clearStaleStaging,
  type Holder,
  makeStaging,
  removeStaging,
  stagedBytes,
  stagingName,
} from "./staging.ts";

function stage(roots: Roots, destination: Destination, holder: Holder): Stage {
  const { path } = destination;
  const name = stagingName(holder);
  const checkpoints = new Checkpoints(destination);
  let folder = "";
  return {
    name,
    checkpoints,
    fence: () => clearStaleStaging(path, holder),
    open: async () => (folder = await makeStaging(path, name)),
    show: async (playlist) => roots.locationOf(join(folder, playlist)),
    adopt: () => destination.adopt(folder),
    async copyPublished() {
      const [contents, copy] = [await readContents(path), join(folder, "published")];
      if (contents) await duplicateFolder(contents, copy);
      return copy;
    },
    remember: (reason) => destination.remember(reason, folder),
    publish: (hashed, guard) => destination.publish(hashed, folder, guard),
    footprint: async () => ({
      checkpoints: await checkpoints.sizes(),
      stagedBytes: await stagedBytes(path, name),
    }),
    remove: async (keepShown) => (keepShown ? undefined : removeStaging(path, name)),
  };
}

function output(roots: Roots, destination: Destination): Output {
  return {
    location: roots.locationOf(destination.path),
    // Hosts may know one output by different paths, but its last segment is the same for all.
    lockName: basename(destination.path).toLowerCase(),
    fingerprint: destination.fingerprint,
    disk: dirname(destination.path),
    check: () => destination.check(),
    stage: (holder) => stage(roots, destination, holder),
  };
}

/** Folders, where an output is staged beside its place and published by a move. */
export function localBackend(roots: Roots): Backend {
  return {
    watches: roots.list.map((root) => new RootWatch(root)),
    openSource: (location) => openSource(roots, location),
    openFolderSource: (location) => openFolderSource(roots, location),
    async resolveOutput(location) {
      const path = await roots.resolveOutput(location);
      return (intent) =>
        output(roots, new (intent.replaces ? Replacement : Destination)({ ...intent, location, path }));
    },
    placeOf: async (location, use) =>
      localPlace(await (use === "read" ? roots.resolveInput(location) : roots.resolveOutput(location))),
    removeOutput: async (location, sha256) => removeOutput(await roots.resolveOutput(location), sha256),
    removeStaging: async (location, name) => removeStaging(await roots.resolveOutput(location), name),
  };
}
