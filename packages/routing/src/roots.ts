import { posix } from "node:path";
import { isUrl, parseLocation, pathWithin } from "@ffleet/job";
import type { HostRoot } from "./abilities.ts";

// A producer cannot see the workers' disks, so locations are matched to roots by their spelling alone.

/** A root that a job reads or writes. */
export interface RootNeed {
  /** `name://`, a folder or a URL. It is empty while no known root holds the location. */
  root: string;
  isWritten: boolean;
  /** Roots within `root` that are known not to hold the location. */
  outside: string[];
}

export const isNamed = (location: string) => !isUrl(location) && parseLocation(location).root !== undefined;

const asFolder = (path: string) => posix.normalize(`${path.replaceAll("\\", "/")}/`);

export function isWithin(location: string, root: string): boolean {
  if (root === "") return true;
  if (isNamed(location) || isNamed(root)) return isNamed(root) && location.startsWith(root);
  if (isUrl(location) !== isUrl(root)) return false;
  return isUrl(root)
    ? pathWithin(location, root) !== undefined
    : asFolder(location).startsWith(asFolder(root));
}

/** The ways in which a job may name a root. */
export function spellingsOf({ name, path, realPath }: HostRoot): string[] {
  return [name && `${name}://`, path, realPath].filter((spelling): spelling is string => Boolean(spelling));
}

const longestFirst = (a: string, b: string) => b.length - a.length;

/** The innermost of the roots that hold a location. */
export function rootHolding<Root extends HostRoot>(location: string, roots: Root[]): Root | undefined {
  const [innermost] = roots
    .flatMap(spellingsOf)
    .filter((root) => isWithin(location, root))
    .sort(longestFirst);
  return roots.find((root) => spellingsOf(root).some((spelling) => spelling === innermost));
}

/** `tried` are roots in which a host has looked in vain, following links, for a location that no root holds. */
export function rootNeedOf(location: string, isWritten: boolean, known: string[], tried: string[]): RootNeed {
  if (isNamed(location)) return { root: `${parseLocation(location).root}://`, isWritten, outside: [] };
  const [root] = known.filter((root) => isWithin(location, root)).sort(longestFirst);
  if (root === undefined) return { root: "", isWritten, outside: tried };
  const outside = known.filter((other) => isWithin(other, root) && !isWithin(location, other));
  return { root, isWritten, outside };
}
