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
import { localBackend } from "./local.ts";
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
  readonly #local: Backend;
  readonly #remote: Backend | undefined;

  static async open(settings: Settings, knows?: KnowsRoot): Promise<Storage> {
    const [roots, remote] = await Promise.all([
      Roots.open(settings.FFLEET_ROOTS, knows),
      openRemote(settings),
    ]);
    return new Storage(settings.FFLEET_ROOTS, roots, remote);
  }

  private constructor(roots: Root[], localRoots: Roots, remote: Remote | undefined, folders?: string[]) {
    const local = localBackend(localRoots.within(folders));
    this.remote = remote;
    this.watches = [...local.watches, ...(remote?.watches ?? [])];
    this.#roots = roots;
    this.#localRoots = localRoots;
    this.#local = local;
    this.#remote = folders ? remote?.within(folders) : remote;
  }

  /** The same storage, whose backends refuse whatever leads outside a token's folders. */
  within(folders: string[] | undefined): Storage {
    return folders ? new Storage(this.#roots, this.#localRoots, this.remote, folders) : this;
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

  of(location: string): Backend {
    return this.#remote && this.isRemote(location) ? this.#remote : this.#local;
  }
}
