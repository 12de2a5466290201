import { relative, sep } from "node:path";
import { FleetError, hasCode, isInFolder, isUrl, parseLocation, pathWithin } from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import { awaitsMount } from "../identity/describe.ts";
import { isInside, resolveLinks } from "../paths.ts";
import type { S3 } from "../remote/s3/client.ts";
import { scratchDisk } from "../remote/scratch.ts";
import { assertNotHidden, Roots } from "../roots.ts";
import { urlOf } from "../storage.ts";
import { localFile } from "./local-file.ts";
import type { StoredFile } from "./stored-file.ts";

/** Lists of folders, such as a token's. A location must lead inside a folder of each list. */
type Bounds = (string[] | undefined)[];

function outside(location: string): FleetError {
  const roots = "the server's folders and buckets (its FFLEET_ROOTS)";
  return new FleetError(
    "OUTSIDE_ROOTS",
    `${location} leads outside ${roots}, or outside the token's folders`,
  );
}

/** A title may begin with an ellipsis. */
const isHidden = (name: string) => /^\.(?!\.\.)/.test(name);

/** A root may be a home folder, with its `.ssh` and `.env`. `ways` lead to the location from the roots that hold it. */
function assertVisible(location: string, ways: string[]): void {
  if (ways.some((way) => !way.split(/[/\\]/).some(isHidden))) return;
  const why = "is hidden or is ffleet's own, so it cannot be uploaded, linked or deleted";
  throw new FleetError("OUTSIDE_ROOTS", `${location} ${why}`);
}

/** The files in the server's roots, for uploads and links. None is hidden, or in `FFLEET_DATA`. */
export class Files {
  readonly #settings: Settings;
  #s3: S3 | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async at(location: string, use: "read" | "write", ...bounds: Bounds): Promise<StoredFile> {
    assertNotHidden(location.split(/[/\\]/), location);
    const url = urlOf(location, this.#settings.FFLEET_ROOTS);
    if (url !== undefined) return this.#inBucket(location, url, bounds);
    return localFile(await this.#resolve(location, use, bounds), this.#settings.FFLEET_MIN_FREE);
  }

  async #inBucket(location: string, url: string, bounds: Bounds): Promise<StoredFile> {
    const { FFLEET_ROOTS: roots } = this.#settings;
    const holds = (folder: string) => isInFolder(url, urlOf(folder, roots) ?? folder);
    const lists = [roots.map(({ path }) => path), ...bounds];
    if (!url.startsWith("s3:") || lists.some((folders) => folders && !folders.some(holds)))
      throw outside(location);
    assertVisible(
      location,
      roots.flatMap(({ path }) => (isUrl(path) ? (pathWithin(url, path) ?? []) : [])),
    );
    const { S3, s3File } = await import("./s3-file.ts");
    return s3File((this.#s3 ??= new S3(this.#settings)), url, scratchDisk(this.#settings));
  }

  /** The roots are looked at each time, so that the server needs none to start, and one that is away spares the others. */
  async #resolve(location: string, use: "read" | "write", bounds: Bounds): Promise<string> {
    const { root: name } = parseLocation(location);
    const own = this.#settings.FFLEET_ROOTS.filter(
      (root) => !isUrl(root.path) && (name ?? root.name) === root.name,
    );
    const roots = await Roots.open(own, async () => true);
    const resolve = (within: Roots) =>
      (use === "read" ? within.resolveInput(location) : within.resolveOutput(location)).catch(
        (error: unknown) => {
          throw hasCode(error, "OUTSIDE_ROOTS") ? outside(location) : error;
        },
      );
    const [path] = await Promise.all([resolve(roots), ...bounds.map((each) => resolve(roots.within(each)))]);
    assertNotHidden(path.split(sep), location);
    const holders = roots.list.filter((root) => isInside(path, root.path));
    const data = await resolveLinks(this.#settings.FFLEET_DATA);
    // It holds the fleet's secrets, but a root may have been put inside it.
    const open = holders.filter((root) => !isInside(path, data) || !isInside(data, root.path));
    assertVisible(
      location,
      open.map((root) => relative(root.path, path)),
    );
    // What is written to the bare folder under a mount would vanish when the disk comes.
    if (holders.some((root) => root.isAwaited || (use === "write" && awaitsMount(root.path))))
      throw new FleetError(
        "STORAGE_FAILED",
        `the root of ${location} is missing or not mounted on the server`,
      );
    return path;
  }
}
