import { extname, join } from "node:path";
import { fold, withExtension } from "@ffleet/folders";
import pMap from "p-map";

export interface Named {
  /** The input's location. */
  input: string;
  /** Where it stands among the inputs, which is where its output stands in the output folder. */
  relative: string;
}

/** Says whose output is at a path in the output folder: `other` for an input that is not this one. */
export type Ownership = (relativeOutput: string, input: string) => Promise<"own" | "other" | "none">;

/** Files that stand alike in different places (`s1/ep1.wav`, `s2/ep1.wav`) keep as much of their paths as sets them apart. */
function setApart(files: Named[]): Named[] {
  const depth = (path: string) => path.split(/[/\\]/).length;
  for (let current = files; ; ) {
    const counts = new Map<string, number>();
    for (const { relative } of current) counts.set(fold(relative), (counts.get(fold(relative)) ?? 0) + 1);
    const isAlike = ({ input, relative }: Named) =>
      counts.get(fold(relative)) !== 1 && depth(relative) < depth(input) - 1;
    if (!current.some(isAlike)) return current;
    current = current.map((file) => {
      const longer = file.input.split(/[/\\]/).slice(-depth(file.relative) - 1);
      return isAlike(file) ? { ...file, relative: join(...longer) } : file;
    });
  }
}

/**
 * Each input's output, relative to the output folder: its name with the preset's extension. Where that would
 * collide, an input that already has the output keeps it, and the others keep their own extension too.
 */
export async function nameOutputs(
  given: Named[],
  extensionFor: (input: string) => string,
  ownership: Ownership,
): Promise<string[]> {
  const files = setApart(given).map(({ input, relative }) => ({
    input,
    short: withExtension(relative.slice(0, relative.length - extname(relative).length), extensionFor(input)),
    // A folder cannot have the name of a file beside it.
    long: withExtension(relative, extensionFor(input) || "hls"),
  }));
  const claims = new Map<string, number>();
  for (const { short, long } of files) {
    for (const name of new Set([fold(short), fold(long)])) claims.set(name, (claims.get(name) ?? 0) + 1);
  }

  async function choose({ input, short, long }: (typeof files)[number]): Promise<string> {
    const holder = await ownership(short, input);
    const isFree =
      holder === "none" && claims.get(fold(short)) === 1 && (await ownership(long, input)) !== "own";
    return holder === "own" || isFree ? short : long;
  }
  // In a bucket each question is a round trip.
  return pMap(files, choose, { concurrency: 16 });
}
