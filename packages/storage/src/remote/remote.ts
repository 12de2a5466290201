import {
  FleetError,
  isInFolder,
  isUrl,
  joinUrl,
  normalUrl,
  pathWithin,
  type Root,
  urlProblem,
} from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import type { Backend, Opening } from "../backend.ts";
import { freeBytes } from "../health.ts";
import type { MarkerPlace } from "../marker-files.ts";
import { type ResolvedLocation, remotePlace } from "../places.ts";
import { assertNotHidden, outsideRoots } from "../roots.ts";
import type { Source } from "../source.ts";
import { urlOf } from "../storage.ts";
import { Cache } from "./cache.ts";
import { Https } from "./https.ts";
import type { Origin } from "./origin.ts";
import { Relay } from "./relay.ts";
import { S3 } from "./s3/client.ts";
import { eraseObject } from "./s3/erase.ts";
import { S3Output } from "./s3/output.ts";
import { madeFrom, removePublished } from "./s3/published.ts";
import { removeStaging } from "./s3/staging.ts";
import { Scratch, scratchDisk } from "./scratch.ts";
import { openRemoteSource } from "./source.ts";
import { RemoteWatch } from "./watch.ts";

/** Roots in S3 and on web servers. ffmpeg reads through a relay, and writes to a scratch folder. */
export class Remote implements Backend {
  readonly cache: Cache;
  readonly relay: Relay;
  readonly watches: RemoteWatch[];
  readonly #all: Root[];
  readonly #roots: Root[];
  readonly #s3: S3;
  readonly #https: Https;
  readonly #scratch: Scratch;

  constructor(settings: Settings) {
    this.#s3 = new S3(settings);
    this.#all = settings.FFLEET_ROOTS;
    this.#roots = this.#all.filter(({ path }) => isUrl(path));
    const sites = this.#roots.map(({ path }) => path).filter((url) => url.startsWith("https:"));
    this.#https = new Https(sites);
    this.#scratch = new Scratch(scratchDisk(settings));
    this.cache = new Cache(this.#scratch.disk, {
      maxBytes: settings.FFLEET_CACHE,
      memoryBytes: 32 * 2 ** 20,
      minFree: settings.FFLEET_MIN_FREE,
    });
    this.relay = new Relay(this.cache);
    this.watches = this.#roots.map((root) => new RemoteWatch(root, this.#originOf(root.path), this.#scratch));
  }

  /** The same, for the holder of a token that has these folders. */
  within(folders: string[]): Backend {
    const urls = folders.flatMap((folder) => urlOf(folder, this.#roots) ?? []);
    const inside = (location: string) => {
      const url = urlOf(location, this.#roots) ?? "";
      const isInRoots = this.#roots.some(({ path }) => isInFolder(url, path));
      if (isInRoots && urls.some((folder) => isInFolder(url, folder))) return location;
      throw outsideRoots(location, this.#all, folders);
    };
    return {
      watches: this.watches,
      openSource: async (location, opening) => this.openSource(inside(location), opening, urls),
      openFolderSource: async (location) => this.openFolderSource(inside(location)),
      resolveOutput: async (location) => this.resolveOutput(inside(location)),
      placeOf: async (location, use) => this.placeOf(inside(location), use),
      removeOutput: async (location, sha256) => this.removeOutput(inside(location), sha256),
      removeStaging: async (location, name) => this.removeStaging(inside(location), name),
    };
  }

  async openSource(location: string, { signature, signal }: Opening, folders?: string[]): Promise<Source> {
    const { url } = this.#resolve(location);
    const origin = url.startsWith("s3:") ? this.#s3 : this.#https.forFile(signature, folders);
    return openRemoteSource(origin, this.relay, { location, url, signal });
  }

  async openFolderSource(location: string): Promise<Source> {
    throw new FleetError(
      "INPUT_UNREADABLE",
      `${location} is not in a local root, and ffleet can read a whole folder only from one`,
    );
  }

  async resolveOutput(location: string): ReturnType<Backend["resolveOutput"]> {
    const { url, name } = this.#resolveOutput(location);
    return (intent) => new S3Output(this.#s3, this.#scratch, name, { ...intent, location, path: url });
  }

  async placeOf(location: string, use: "read" | "write"): Promise<ResolvedLocation> {
    return remotePlace((use === "read" ? this.#resolve(location) : this.#resolveOutput(location)).url);
  }

  async removeOutput(location: string, sha256: string): Promise<boolean> {
    return removePublished(this.#s3, this.#resolveOutput(location).url, sha256);
  }

  async removeStaging(output: string, name: string): Promise<void> {
    await removeStaging(this.#s3, this.#resolveOutput(output).url, name);
  }

  /** The objects below an `s3://` prefix. */
  list(url: string): AsyncIterable<{ name: string; bytes: number }> {
    return this.#s3.list(joinUrl(url, ""));
  }

  /** As `madeFrom`, for an `s3://` output. */
  madeFrom(url: string, isFolder: boolean): Promise<((input: string) => boolean) | undefined> {
    return madeFrom(this.#s3, url, isFolder);
  }

  markerPlace(root: string): MarkerPlace {
    if (!root.startsWith("s3:")) {
      const put = () => this.#https.ping(root).then(() => undefined);
      return {
        put,
        find: () => Promise.reject(new Error("a web server cannot hold marker files")),
        remove: async () => {},
      };
    }
    return {
      find: (name) => this.#s3.stat(joinUrl(root, name)),
      put: (name) =>
        this.#s3.put(joinUrl(root, name), new Uint8Array(), {}).then(() => freeBytes(this.#scratch.disk)),
      remove: (name) => eraseObject(this.#s3, joinUrl(root, name)),
    };
  }

  #originOf(url: string): Origin {
    return url.startsWith("s3:") ? this.#s3 : this.#https;
  }

  #resolveOutput(location: string): { url: string; name: string } {
    const place = this.#resolve(location.replace(/(?<=[^/])\/+$/, ""));
    if (!place.url.startsWith("s3:"))
      throw new FleetError("OUTSIDE_ROOTS", `${location} is on a web server, and ffleet cannot write to one`);
    if (!/^s3:\/\/[^/]+\/.*[^/]$/s.test(place.url))
      throw new FleetError(
        "OUTSIDE_ROOTS",
        `${location} is a whole root; give the name of a file or folder inside it`,
      );
    assertNotHidden(place.url.split("/"), location);
    return place;
  }

  /** `name` is the place as every host would name it. */
  #resolve(location: string): { url: string; name: string } {
    const url = urlOf(location, this.#roots);
    if (url === undefined || urlProblem(url)) throw outsideRoots(location, this.#all);
    const holding = this.#roots.filter(({ path }) => pathWithin(url, path) !== undefined);
    if (holding.length === 0) throw outsideRoots(location, this.#all);
    const named = holding.find(({ name }) => name);
    const name = named ? `${named.name}://${pathWithin(url, named.path)}` : normalUrl(url);
    return { url: normalUrl(url), name };
  }
}
