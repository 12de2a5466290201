import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { contentTypeOf, extensionOf } from "@ffleet/job";
import { namedIn } from "../../playlists.ts";
import { type Headers, writeGapMs } from "./client.ts";
import { eraseVersion } from "./erase.ts";
import { type Sender, sendFile, severalAtOnce } from "./upload.ts";

/** A quarter of the shortest segment. */
const followMs = 500;

function headersFor(name: string): Headers {
  return { ContentType: contentTypeOf(extensionOf(name)) };
}

/** Copies a folder to a prefix, so that no playlist there ever names a file that is not there yet. */
export class StreamCopy {
  readonly #sender: Sender;
  readonly #folder: string;
  readonly #url: string;
  readonly #index: string;
  readonly #sentFiles = new Set<string>();
  readonly #sentPlaylists = new Map<string, { text: string; at: number; version?: string }>();
  readonly #ended = new AbortController();
  #following: Promise<void> | undefined;

  constructor(sender: Sender, folder: string, url: string, index: string) {
    this.#index = index;
    this.#sender = sender;
    this.#folder = folder;
    this.#url = url;
  }

  /** Whether the copy has a master playlist of its own, for viewers. */
  get isShown(): boolean {
    return this.#following !== undefined;
  }

  /** Keeps up with a growing stream. Resolves once the copy can be played, and rejects if it ends before that. */
  follow(): Promise<void> {
    const { signal } = this.#ended;
    return new Promise((resolve, reject) => {
      this.#following = (async () => {
        while (!signal.aborted) {
          // A miss is made up for by the next round, or by `finish`.
          await this.#sendPlaylist(this.#index, signal).then(resolve, () => {});
          await sleep(followMs, undefined, { signal }).catch(() => {});
        }
        reject(signal.reason);
      })();
    });
  }

  async stop(): Promise<void> {
    this.#ended.abort();
    await this.#following;
  }

  /** Sends all that is not there yet of the finished stream. */
  async finish(signal: AbortSignal): Promise<void> {
    await this.stop();
    // Unless viewers have it here, the index is published one folder further up.
    const names = (await readdir(this.#folder)).filter((name) => name !== this.#index || this.isShown);
    const playlists = names.filter((name) => name.endsWith(".m3u8"));
    await this.#sendFiles(names, signal);
    for (const name of playlists) await this.#sendPlaylist(name, signal);
  }

  async #sendFiles(names: string[], signal: AbortSignal): Promise<void> {
    const due = names.filter((name) => !name.endsWith(".m3u8") && !this.#sentFiles.has(name));
    await severalAtOnce(due, async (name) => {
      await sendFile(this.#sender, join(this.#folder, name), this.#url + name, headersFor(name), signal);
      this.#sentFiles.add(name);
    });
  }

  /** What a playlist names is whole, and never changes again. */
  async #sendPlaylist(name: string, signal: AbortSignal): Promise<void> {
    const text = await readFile(join(this.#folder, name), "utf8");
    const named = namedIn(name, text);
    for (const inner of named) if (inner.endsWith(".m3u8")) await this.#sendPlaylist(inner, signal);
    const sent = this.#sentPlaylists.get(name);
    if (sent?.text === text) return;
    await this.#sendFiles(named, signal);
    const CacheControl = text.includes("#EXT-X-ENDLIST") ? undefined : "no-cache";
    const [{ s3 }, url] = [this.#sender, this.#url + name];
    if (sent) await sleep(Math.max(0, sent.at + writeGapMs - performance.now()), undefined, { signal });
    // It is not broken off, as the store may have taken it all the same.
    const version = await s3.put(url, Buffer.from(text), { ...headersFor(name), CacheControl });
    this.#sentPlaylists.set(name, { text, at: performance.now(), version });
    // A film's playlist is written thousands of times.
    if (sent?.version) await eraseVersion(s3, url, sent.version);
  }
}
