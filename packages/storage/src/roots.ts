import { realpath, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { FleetError, isUrl, messageOf, parseLocation, type Root } from "@ffleet/job";
import { awaitsMount } from "./identity/describe.ts";
import { hiddenFolder, isInside, resolveLinks } from "./paths.ts";

export function showRoot({ name, path }: Root): string {
  return name ? `${name}=${path}` : path;
}

/** The holder of a token with `folders` is not told what roots there are. */
export function outsideRoots(location: string, roots: Root[], folders?: string[]): FleetError {
  if (folders)
    return new FleetError(
      "OUTSIDE_ROOTS",
      `${location} leads outside the token's folders or the worker's roots`,
    );
  const shown = roots.map(showRoot).join(", ");
  return new FleetError("OUTSIDE_ROOTS", `${location} is outside the worker's roots (${shown})`);
}

export function assertNotHidden(segments: string[], location: string): void {
  if (!segments.includes(hiddenFolder)) return;
  throw new FleetError(
    "OUTSIDE_ROOTS",
    `${location} is in a ${hiddenFolder} folder, which is reserved for ffleet's own files`,
  );
}

/** `path` is real, unless the folder `isAwaited`, and `given` is how the operator wrote it. */
export type RealRoot = Root & { given?: string; isAwaited?: boolean };

/** Whether the fleet has worked on a root before. */
export type KnowsRoot = (root: Root) => Promise<boolean>;

async function openRoot(root: Root, knows: KnowsRoot | undefined): Promise<RealRoot> {
  try {
    if (!(await stat(root.path)).isDirectory()) throw new Error("it is not a folder");
    return { ...root, path: await realpath(root.path), given: root.path };
  } catch (error) {
    // A folder on a disk that is not mounted yet will come. A mistyped one will not.
    if (knows && (awaitsMount(root.path) || (await knows(root))))
      return { ...root, given: root.path, isAwaited: true };
    throw new FleetError("INVALID_SETTINGS", `root ${showRoot(root)} cannot be used: ${messageOf(error)}`);
  }
}

/** Links in the path of an awaited root can be followed only once it is there. Rejects until then. */
export async function followOnceThere(root: RealRoot): Promise<void> {
  if (root.isAwaited) Object.assign(root, { path: await realpath(root.path), isAwaited: false });
}

/** The folders that a worker may read and write. Every path it uses comes from here, checked and free of links. */
export class Roots {
  readonly list: RealRoot[];
  readonly #all: Root[];
  readonly #folders: string[] | undefined;

  /** Each root must be a folder that exists, or one that a fleet `knows` and can wait for. */
  static async open(roots: Root[], knows?: KnowsRoot): Promise<Roots> {
    const real = roots.map(async (root) => (isUrl(root.path) ? root : openRoot(root, knows)));
    return new Roots(await Promise.all(real));
  }

  /** `all` holds real paths, and URLs, which are only named in errors. */
  constructor(all: RealRoot[], folders?: string[]) {
    this.#all = all;
    this.#folders = folders;
    this.list = all.filter(({ path }) => !isUrl(path));
  }

  /** The same roots, in which only what lies inside a token's folders can be reached. */
  within(folders: string[] | undefined): Roots {
    return folders ? new Roots(this.#all, folders) : this;
  }

  async resolveInput(location: string): Promise<string> {
    const path = await resolveLinks(this.#toPath(location));
    await this.#assertInFolders([path], location);
    return this.#confine(path, location);
  }

  /** The last segment is not followed: replacing an output replaces a link there, never what it points to. */
  async resolveOutput(location: string): Promise<string> {
    const path = this.#toPath(location);
    const output = join(this.#confine(await resolveLinks(dirname(path)), location), basename(path));
    const target = this.#confine(await realpath(output).catch(() => output), location);
    await this.#assertInFolders([output, target], location);
    assertNotHidden(output.split(sep), location);
    return output;
  }

  /** A real path as every host would name it, wherever it has mounted or linked the root. */
  locationOf(path: string): string {
    const holders = this.list.filter((root) => isInside(path, root.path));
    const root = holders.find(({ name }) => name) ?? holders[0];
    if (!root) return path;
    const inside = relative(root.path, path);
    return root.name
      ? `${root.name}://${inside.split(sep).join("/")}`
      : join(root.given ?? root.path, inside);
  }

  #findPath(location: string): string | undefined {
    const { root: name, path } = parseLocation(location);
    if (name === undefined) return resolve(path);
    const root = this.list.find((root) => root.name === name);
    const joined = root && resolve(join(root.path, path));
    return joined && isInside(joined, root.path) ? joined : undefined;
  }

  #toPath(location: string): string {
    const path = this.#findPath(location);
    if (path === undefined) throw this.#outside(location);
    return path;
  }

  #confine(path: string, location: string): string {
    if (this.list.some((root) => isInside(path, root.path))) return path;
    throw this.#outside(location);
  }

  async #assertInFolders(paths: string[], location: string): Promise<void> {
    if (!this.#folders) return;
    const here = this.#folders.flatMap((folder) => this.#findPath(folder) ?? []);
    const real = await Promise.all(here.map(resolveLinks));
    if (!paths.every((path) => real.some((folder) => isInside(dirname(path), folder))))
      throw this.#outside(location);
  }

  #outside(location: string): FleetError {
    return outsideRoots(location, this.#all, this.#folders);
  }
}
