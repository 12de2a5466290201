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
import type { Backend, Watch } from "../backend.ts";
import { freeBytes } from "../health.ts";
import type { MarkerStore } from "../marker-files.ts";
import type { Receipt } from "../receipts.ts";
import { resolveUrl } from "../resolved-location.ts";
import { assertNotHidden, outsideRoots } from "../roots.ts";
import { urlOf } from "../storage.ts";
import { Cache } from "./cache.ts";
import { Https } from "./https.ts";
import type { Origin, Signature } from "./origin.ts";
import { Relay } from "./relay.ts";
import { S3 } from "./s3/client.ts";
import { S3Destination } from "./s3/destination.ts";
import { eraseObject } from "./s3/erase.ts";
import { findPublishedReceipt, removePublished } from "./s3/published.ts";
import { removeStaging } from "./s3/staging.ts";
import { Scratch, scratchDisk } from "./scratch.ts";
import { openRemoteSource } from "./source.ts";
import { watchRemote } from "./watch.ts";

/** Roots in S3 and on web servers. ffmpeg reads through a relay, and writes to a scratch folder. */
export class Remote {
  readonly cache: Cache;
  readonly relay: Relay;
  readonly watches: Watch[];
  readonly #all: Root[];
  readonly #roots: Root[];
  readonly #s3: S3;
  readonly #sites: string[];
  readonly #scratch: Scratch;

  constructor(settings: Settings) {
    this.#s3 = new S3(settings);
    this.#all = settings.FFLEET_ROOTS;
    this.#roots = this.#all.filter(({ path }) => isUrl(path));
    this.#sites = this.#roots.map(({ path }) => path).filter((url) => url.startsWith("https:"));
    this.#scratch = new Scratch(scratchDisk(settings));
    this.cache = new Cache(this.#scratch.disk, {
      maxBytes: settings.FFLEET_CACHE,
      memoryBytes: 32 * 2 ** 20,
      minFree: settings.FFLEET_MIN_FREE,
    });
    this.relay = new Relay(this.cache);
    this.watches = this.#roots.map((root) => watchRemote(root, this.#originOf(root.path), this.#scratch));
  }

  /** All its roots, or what lies inside a token's `folders`. */
  within(folders?: string[]): Backend {
    const s3 = this.#s3;
    const urls = folders?.flatMap((folder) => urlOf(folder, this.#roots) ?? []);
    const inside = (location: string) => {
      const url = urlOf(location, this.#roots) ?? "";
      const isInRoots = this.#roots.some(({ path }) => isInFolder(url, path));
      if (!urls || (isInRoots && urls.some((folder) => isInFolder(url, folder)))) return location;
      throw outsideRoots(location, this.#all, folders);
    };
    const toRead = (location: string) => this.#resolve(inside(location));
    const toWrite = (location: string) => this.#resolveOutput(inside(location));
    return {
      openSource: async (location, opening) => {
        const { url } = toRead(location);
        const origin = this.#originOf(url, opening.signature, urls);
        return openRemoteSource(origin, this.relay, { location, url }, opening);
      },
      async openFolderSource(location) {
        const why = "is not in a local root, and ffleet can read a whole folder only from one";
        throw new FleetError("INPUT_UNREADABLE", `${inside(location)} ${why}`);
      },
      resolveOutput: async (location) => {
        const { url, name } = toWrite(location);
        return (intent) => new S3Destination({ ...intent, location, path: url }, name, s3, this.#scratch);
      },
      resolve: async (location, use) => resolveUrl((use === "read" ? toRead : toWrite)(location).url),
      removeOutput: async (location, sha256) => removePublished(s3, toWrite(location).url, sha256),
      removeStaging: async (location, name) => removeStaging(s3, toWrite(location).url, name),
    };
  }

  /** The objects below an `s3://` prefix. */
  list(url: string): AsyncIterable<{ name: string; bytes: number }> {
    return this.#s3.list(joinUrl(url, ""));
  }

  /** The receipt that vouches for an `s3://` output. */
  findReceipt(url: string, isFolder: boolean): Promise<Receipt | undefined> {
    return findPublishedReceipt(this.#s3, url, isFolder);
  }

  markerStore(root: string): MarkerStore {
    if (!root.startsWith("s3:")) {
      return {
        put: () =>
          this.#originOf(root)
            .ping(root)
            .then(() => undefined),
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

  #originOf(url: string, signature?: Signature, folders?: string[]): Origin {
    return url.startsWith("s3:") ? this.#s3 : new Https(this.#sites, signature, folders);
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
