import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetError, pathWithin, signatureRefused } from "@ffleet/job";
import { downloadHead } from "./download.ts";
import { networkReason, type Origin, Refusal, type Signature, type Version } from "./origin.ts";
import { isRetryable } from "./retries.ts";

/** A podcast's URL may redirect through half a dozen download counters. */
const mostRedirects = 20;
const answerMs = 30_000;
const tries = 3;

/** What a gateway answers when the server behind it is down. */
const downStatuses = [502, 503, 504];

function tagOf({ headers }: Response): string {
  return headers.get("etag") ?? headers.get("last-modified") ?? "";
}

/** Where a body begins in the file, and how long the file is. */
function extentOf({ status, headers }: Response): { from: number; bytes: number } {
  if (status === 200) return { from: 0, bytes: Number(headers.get("content-length") ?? Number.NaN) };
  const [, from, bytes] = /^bytes (?:(\d+)-\d+|\*)\/(\d+)$/.exec(headers.get("content-range") ?? "") ?? [];
  return { from: Number(from), bytes: Number(bytes) };
}

/** A body from its `count`th byte on. Only the wait for the server is timed, not that for whoever reads. */
async function* bytesOf(body: ReadableStream<Uint8Array>, count: number): AsyncGenerator<Uint8Array> {
  const reader = body.getReader();
  const hangUp = () => reader.cancel().catch(() => {});
  try {
    for (let left = count; ; ) {
      const stall = setTimeout(() => void hangUp(), answerMs);
      const { value: block } = await reader.read().finally(() => clearTimeout(stall));
      if (!block) return;
      if (left < block.length) yield block.subarray(left);
      left = Math.max(0, left - block.length);
    }
  } finally {
    await hangUp();
  }
}

/** Web servers, for reading only. */
export class Https implements Origin {
  readonly #roots: string[];
  readonly #signature: Signature | undefined;
  readonly #folders: string[] | undefined;
  #query: string;

  /** For one file, it may have a signature, and be allowed to redirect only into these folders. */
  constructor(roots: string[], signature?: Signature, folders?: string[]) {
    this.#folders = folders;
    this.#roots = roots;
    this.#signature = signature;
    this.#query = signature?.query ?? "";
  }

  async stat(url: string, signal: AbortSignal): Promise<Version> {
    for (let tried = 1; ; tried++) {
      try {
        return await this.#stat(url, signal);
      } catch (error) {
        if (!isRetryable(error) || tried === tries) throw error;
        await sleep(200 * tried, undefined, { signal });
      }
    }
  }

  async read(version: Version, from: number, to: number, signal: AbortSignal): Promise<Readable> {
    const response = await this.#get(version.url, `${from}-${to - 1}`, signal);
    const extent = extentOf(response);
    const isSame =
      tagOf(response) === (version.isByHead ? "" : version.tag) && extent.bytes === version.bytes;
    if (isSame && response.body && extent.from <= from) {
      // A server may ignore the range and send it all.
      return Readable.from(bytesOf(response.body, from - extent.from), { objectMode: false });
    }
    await response.body?.cancel();
    throw new Refusal(`reading ${version.url}`, "the file has changed", 412);
  }

  async ping(root: string): Promise<void> {
    const { status, statusText } = await this.#fetch(`${root}/`, { method: "HEAD" });
    if (downStatuses.includes(status)) throw new Refusal(`reaching ${root}`, statusText, status);
  }

  /** By GET, as not every server that sends a file answers HEAD for it. */
  async #stat(url: string, signal: AbortSignal): Promise<Version> {
    const response = await this.#get(url, "0-0", signal);
    await response.body?.cancel();
    const { bytes } = extentOf(response);
    if (!Number.isSafeInteger(bytes))
      throw new FleetError(
        "INPUT_UNREADABLE",
        `${url} is served without a length (Content-Length), and ffleet reads only files of a known size`,
      );
    const access = this.#query ? createHash("sha256").update(this.#query).digest("hex") : undefined;
    const version = { url, bytes, tag: tagOf(response), access, ignoresRanges: response.status === 200 };
    if (version.tag) return version;
    // Without an ETag or a date, a new file of the same length would be mistaken for the old one.
    const hash = createHash("sha256").update(await downloadHead(this, version, signal));
    return { ...version, tag: hash.digest("hex"), isByHead: true };
  }

  async #get(url: string, range: string, signal: AbortSignal): Promise<Response> {
    const headers = { range: `bytes=${range}`, "accept-encoding": "identity" };
    for (let target = url + this.#query, redirects = 0; ; redirects++) {
      const response = await this.#fetch(target, { headers, signal });
      const { status, statusText } = response;
      if ([200, 206, 416].includes(status)) return response;
      await response.body?.cancel();
      // Google's store answers 400 for a signature that has expired.
      if (this.#query && [400, 401, 403].includes(status)) {
        await this.#renewSignature(url);
        return this.#get(url, range, signal);
      }
      const next = status < 400 && response.headers.get("location");
      if (!next || !URL.canParse(next, target)) throw new Refusal(`reading ${url}`, statusText, status);
      if (redirects === mostRedirects) throw new Refusal(`reading ${url}`, "too many redirects", status);

      // Its query may be a signature, so the target is never quoted whole.
      const { origin, pathname, search } = new URL(next, target);
      const holds = (folder: string) => pathWithin(origin + pathname, folder) !== undefined;
      if (!this.#roots.some(holds) || this.#folders?.some(holds) === false)
        throw new FleetError(
          "OUTSIDE_ROOTS",
          `${url} redirects outside the worker's roots${this.#folders ? " or the token's folders" : ""}, to a place on ${origin}`,
        );
      target = origin + pathname + search;
    }
  }

  async #renewSignature(url: string): Promise<void> {
    const renewed = await this.#signature?.reread?.();
    if (!renewed || renewed === this.#query) throw signatureRefused(url, this.#query, Date.now());
    this.#query = renewed;
  }

  async #fetch(url: string, init: RequestInit): Promise<Response> {
    // Only the answer's head is timed: its body comes as fast as ffmpeg reads.
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(new Error("the server does not answer")), answerMs);
    const signal = init.signal ? AbortSignal.any([init.signal, late.signal]) : late.signal;
    try {
      return await fetch(url, { ...init, signal, redirect: "manual" });
    } catch (error) {
      throw new Refusal(`reaching ${new URL(url).origin}`, networkReason(error));
    } finally {
      clearTimeout(timer);
    }
  }
}
