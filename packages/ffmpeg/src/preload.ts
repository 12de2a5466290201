import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";

// Debian's ffmpeg loads 200 libraries, and glibc's loader asks each in turn for every one of 44,000 symbols. With the
// same libraries preloaded, those with the most wanted symbols first, a start takes little over half as long.

const mostTries = 5;

/** The libraries that a program loads, in the loader's order, and the one in which each user finds each symbol. */
async function trace(file: string, folder: string, preload: string[]) {
  const output = join(folder, "bindings");
  const env = { LD_DEBUG: "bindings,scopes", LD_DEBUG_OUTPUT: output, LD_BIND_NOW: "1" };
  const run = execa(file, ["-version"], {
    env: { ...env, LD_PRELOAD: preload.join(":") },
    stdin: "ignore",
    timeout: 30_000,
  });
  const log = await run
    .then(() => readFile(`${output}.${run.pid}`, "utf8"))
    .finally(() => rm(`${output}.${run.pid}`, { force: true }));
  const bindings = new Map<string, string>();
  for (const [, user, library = "", symbol] of log.matchAll(/binding file (.+?) to (\S+) \[0\]: (.*)/g))
    bindings.set(`${user}${symbol}`, library);
  return { libraries: /scope 0: \S+ (.*)/.exec(log)?.[1]?.split(" ") ?? [], bindings };
}

/**
 * The libraries of a program, and the order in which to preload them. That is empty unless the loader has shown that it
 * then binds every symbol as before, so the very same code runs. Rejects where the loader is not glibc's.
 */
export async function findPreload(file: string, folder: string) {
  const { libraries, bindings } = await trace(file, folder, []);
  // A launcher, such as Snap's, does not tell which program it will start.
  if (!libraries.some((library) => library.includes("/libavformat."))) return undefined;
  const uses = new Map<string, number>();
  for (const library of bindings.values()) uses.set(library, (uses.get(library) ?? 0) + 1);
  const busiest = libraries.toSorted((a, b) => (uses.get(b) ?? 0) - (uses.get(a) ?? 0));
  // Of several that define a symbol the first wins, so those that lose one go to the front, in their own order.
  const losers = new Set<string>();
  for (let tries = 0; tries < mostTries; tries++) {
    const preload = [...new Set([...libraries.filter((library) => losers.has(library)), ...busiest])];
    const tried = (await trace(file, folder, preload)).bindings;
    const moved = [...bindings].filter(([symbol, library]) => tried.get(symbol) !== library);
    if (moved.length === 0) return { libraries, preload };
    for (const [, library] of moved) losers.add(library);
  }
  return { libraries, preload: [] };
}
