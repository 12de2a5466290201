import { join, relative } from "node:path";
import type { Root, WorkerInfo } from "@ffleet/job";
import { NotAJob } from "./translate/not-a-job.ts";

const holds = (root: Root, path: string) => path === root.path || path.startsWith(join(root.path, "/"));

export function runsCommands({ state, abilities }: WorkerInfo): boolean {
  return (state === "ready" || state === "paused") && abilities.presets.includes("ffmpeg");
}

/**
 * The locations under which one worker has all of these real paths. `mounts` say where this machine has named roots.
 * Any other root is taken to be at the path that it has on the worker.
 */
export function locate(
  paths: string[],
  workers: WorkerInfo[],
  mounts: Root[],
  realPath: (folder: string) => string,
): (path: string) => string {
  const able = workers.filter(runsCommands);
  if (able.length === 0) {
    throw new NotAJob(
      workers.length === 0 ? "the fleet has no worker" : "no worker offers commands (see FFLEET_COMMANDS)",
    );
  }
  const locators = able.map(({ roots }) => {
    const here = roots
      .filter(({ path }) => path.startsWith("/"))
      // A name reaches more workers.
      .sort((a, b) => Number(!a.name) - Number(!b.name))
      .map(({ name, path }) => ({
        prefix: name ? `${name}://` : join(path, "/"),
        path: realPath(mounts.find((mount) => name && mount.name === name)?.path ?? path),
      }));
    return (path: string) => {
      const root = here.find((root) => holds(root, path));
      return root ? root.prefix + relative(root.path, path) : "";
    };
  });
  const locator = locators.find((locator) => paths.every(locator));
  if (locator) return locator;
  const outside = paths.find((path) => !locators.some((locator) => locator(path)));
  throw new NotAJob(
    outside ? `${outside} is outside the fleet's roots` : "no one worker has all of its roots",
  );
}
