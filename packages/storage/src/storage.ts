import {
  isUrl,
  type JobSpec,
  joinUrl,
  locationsRead,
  locationsWritten,
  parseLocation,
  type Root,
} from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import type { Backend, Watch } from "./backend.ts";
import { RootWatch } from "./health.ts";
import type { RootMemory } from "./identity/records.ts";
import { localBackend } from "./local/backend.ts";
import type { Remote } from "./remote/remote.ts";
import { type KnowsRoot, Roots } from "./roots.ts";

/** The URL that a location stands for, if it is one or its root is. */
export function urlOf(location: string, roots: Root[]): string | undefined {
  if (isUrl(location)) return location;
  const { root: name, path } = parseLocation(location);
  const root = name === undefined ? undefined : roots.find((root) => root.name === name);
  return root && isUrl(root.path) ? joinUrl(root.path, path) : undefined;
}

/** Undefined, and nothing is loaded, unless a root is a URL. */
export async function openRemote(settings: Settings): Promise<Remote | undefined> {
  if (!settings.FFLEET_ROOTS.some(({ path }) => isUrl(path))) return undefined;
  const { Remote } = await import("./remote/remote.ts");
  return new Remote(settings);
}

/** All of a worker's roots, of whatever kind. */
export class Storage {
  readonly remote: Remote | undefined;
  readonly watches: Watch[];
  readonly #roots: Root[];
  readonly #localRoots: Roots;

  static async open(settings: Settings, knows?: KnowsRoot): Promise<Storage> {
    const [roots, remote] = await Promise.all([
      Roots.open(settings.FFLEET_ROOTS, knows),
      openRemote(settings),
    ]);
    return new Storage(settings.FFLEET_ROOTS, roots, remote);
  }

  private constructor(roots: Root[], localRoots: Roots, remote: Remote | undefined) {
    this.remote = remote;
    this.watches = [...localRoots.list.map((root) => new RootWatch(root)), ...(remote?.watches ?? [])];
    this.#roots = roots;
    this.#localRoots = localRoots;
  }

  /** Has each root compared with what a lasting fleet knows of it. Call it before the first check. */
  join(memory: RootMemory): void {
    for (const watch of this.watches) if (watch instanceof RootWatch) watch.join(memory);
  }

  isRemote(location: string): boolean {
    return this.remote !== undefined && urlOf(location, this.#roots) !== undefined;
  }

  hasRemoteFiles(spec: JobSpec): boolean {
    if (!this.remote) return false;
    return [...locationsRead(spec), ...locationsWritten(spec)].some((location) => this.isRemote(location));
  }

  /** With a token's `folders`, the backend refuses whatever leads outside them. */
  of(location: string, folders?: string[]): Backend {
    if (this.remote && this.isRemote(location)) return this.remote.within(folders);
    return localBackend(this.#localRoots.within(folders));
  }
}
