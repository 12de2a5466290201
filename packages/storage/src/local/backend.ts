import type { Backend } from "../backend.ts";
import { removeOutput } from "../own-outputs.ts";
import { Replacement } from "../replacing/replacement.ts";
import { resolvePath } from "../resolved-location.ts";
import type { Roots } from "../roots.ts";
import { openFolderSource, openSource } from "../source.ts";
import { removeStaging } from "../staging.ts";
import { LocalDestination } from "./destination.ts";

/** Roots that are folders. */
export function localBackend(roots: Roots): Backend {
  return {
    openSource: (location, { signal }) => openSource(roots, location, signal),
    openFolderSource: (location) => openFolderSource(roots, location),
    async resolveOutput(location) {
      const path = await roots.resolveOutput(location);
      return (intent) => {
        const Kind = intent.replaces ? Replacement : LocalDestination;
        return new Kind({ ...intent, location, path }, roots.locationOf(path));
      };
    },
    resolve: async (location, use) =>
      resolvePath(await (use === "read" ? roots.resolveInput(location) : roots.resolveOutput(location))),
    removeOutput: async (location, sha256) => removeOutput(await roots.resolveOutput(location), sha256),
    removeStaging: async (location, name) => removeStaging(await roots.resolveOutput(location), name),
  };
}
