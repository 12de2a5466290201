import { isMediaPath } from "@ffleet/folders";
import { extensionOf, joinUrl, pathWithin } from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import { openRemote } from "@ffleet/storage";
import pMap from "p-map";

/** The video in an HLS output's subfolder. */
const streamPart = /(^|\/)[\da-f]{12}\/[^/]*init[^/]*\.mp4$/;

/** What a batch asks of S3, with this machine's credentials. Nothing is loaded before the first question. */
export class Buckets {
  readonly #settings: Settings;
  #remote: ReturnType<typeof openRemote> | undefined;
  #isBlind = false;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** The media below a prefix, without what is in the output folder or was made there. Undefined for one file. */
  async findMedia(url: string, out: string | undefined) {
    if (!url.endsWith("/") && isMediaPath(url.slice(url.lastIndexOf("/") + 1))) return undefined;
    const files = await this.#list(url).catch((error: unknown) => {
      // A file can be queued by one who cannot list its bucket.
      if (url.endsWith("/") || !extensionOf(url)) throw error;
      return [];
    });
    if (files.length === 0 && !url.endsWith("/")) return undefined;

    const outWithin = out?.startsWith("s3:") ? pathWithin(out.replace(/\/$/, ""), url) : undefined;
    const kept = await pMap(
      files,
      async (file) => {
        const isInOut = outWithin && file.relative.startsWith(`${outWithin}/`);
        const isOutput = outWithin === "" && (await this.findReceipt(joinUrl(url, file.relative), false));
        return isInOut || isOutput ? [] : [file];
      },
      { concurrency: 16 },
    );
    return kept.flat();
  }

  /** Where this machine cannot see the output, the worker has the last word. */
  async findReceipt(url: string, isFolder: boolean) {
    if (this.#isBlind) return undefined;
    return (await this.#open(url))?.findReceipt(url, isFolder).catch(() => {
      this.#isBlind = true;
      return undefined;
    });
  }

  async #list(url: string): Promise<{ relative: string; bytes: number }[]> {
    const files = [];
    for await (const { name, bytes } of (await this.#open(url))?.list(url) ?? [])
      if (isMediaPath(name) && !streamPart.test(name)) files.push({ relative: name, bytes });
    return files;
  }

  #open(url: string) {
    return (this.#remote ??= openRemote({ ...this.#settings, FFLEET_ROOTS: [{ path: url }] }));
  }
}
