import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";

/** Scoop puts a copy of its launcher on PATH, with the target's path in a .shim file beside it. */
async function behindScoop(file: string): Promise<string | undefined> {
  const shim = await readFile(`${file.replace(/\.exe$/i, "")}.shim`, "utf8").catch(() => "");
  const target = /^\s*path\s*=\s*"?(.+?)"?\s*$/m.exec(shim)?.[1];
  return target && resolve(dirname(file), target);
}

/** Chocolatey puts launchers in its bin folder, and each package's files under lib/<package>. */
async function behindChocolatey(file: string): Promise<string | undefined> {
  if (basename(dirname(file)).toLowerCase() !== "bin") return undefined;
  const home = dirname(dirname(file));
  const siblings = await readdir(home).catch(() => []);
  if (![basename(home), ...siblings].some((name) => /^(chocolatey|choco\.exe)$/i.test(name)))
    return undefined;

  const lib = join(home, "lib");
  const packages = await readdir(lib).catch(() => []);
  for (const name of packages.filter((name) => /ffmpeg/i.test(name)).sort()) {
    const entries = await readdir(join(lib, name), { recursive: true, withFileTypes: true }).catch(() => []);
    const found = entries.find(
      (entry) => entry.isFile() && entry.name.toLowerCase() === basename(file).toLowerCase(),
    );
    if (found) return join(found.parentPath, found.name);
  }
  return undefined;
}

/** The comment by which a script of `ffleet shim` names the program that it stands in for. */
export function shimMark(local: string | undefined): string {
  return `# Written by ffleet shim: ${JSON.stringify({ local })}`;
}

/** What `shimMark` was given, if this file is such a script. */
export async function readShim(file: string): Promise<{ local?: string } | undefined> {
  const { size } = await stat(file).catch(() => ({ size: Infinity }));
  const text = size < 20_000 ? await readFile(file, "utf8").catch(() => "") : "";
  const json = /^# Written by ffleet shim: (.*)$/m.exec(text)?.[1];
  return json === undefined ? undefined : JSON.parse(json);
}

/**
 * The binary behind a launcher. Killing a package manager's would leave that binary running, and ffleet's own shim
 * would hand a worker's commands back to the fleet.
 */
export async function seeThroughLauncher(file: string): Promise<string> {
  return (await readShim(file))?.local ?? (await behindScoop(file)) ?? (await behindChocolatey(file)) ?? file;
}
