import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import envPaths from "env-paths";

function makeOwn(folder: string): void {
  if (!existsSync(folder) && dirname(folder) !== folder) {
    makeOwn(dirname(folder));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
  const { uid } = statSync(folder);
  if (uid !== 0 && uid !== process.getuid?.()) throw new Error(`${folder} is another user's`);
}

/**
 * Makes a folder in ffleet's cache. What is kept there gets run, so this throws if the folder is, or would be made in,
 * another user's: `sudo` may keep its caller's home, and a container's may be /tmp.
 */
export function cacheFolder(name = ""): string {
  const folder = resolve(envPaths("ffleet", { suffix: "" }).cache, name);
  makeOwn(folder);
  return folder;
}
