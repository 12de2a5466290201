import { randomBytes } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";
import { extensionOf } from "@ffleet/job";
import { sha256 } from "../contents.ts";
import type { Cache } from "./cache.ts";
import type { Origin, Version } from "./origin.ts";
import { type Lent, Reader } from "./reader.ts";
import { RemoteFile } from "./remote-file.ts";

/**
 * Serves remote files to ffmpeg on loopback, by ranges, so that ffmpeg knows no credentials and reads only what it
 * needs. Other users can see a process's arguments but not its environment, so the password goes there, as a proxy's.
 */
export class Relay {
  readonly #server = createServer((request, response) => void this.#serve(request, response));
  readonly #cache: Cache;
  readonly #lent = new Map<string, Lent>();
  /** By a hash of their logins, as looking for a hash tells nothing by its timing. */
  readonly #readers = new Map<string, Reader>();
  #listening: Promise<unknown> | undefined;
  #host = "";

  constructor(cache: Cache) {
    this.#cache = cache;
  }

  async listen(): Promise<void> {
    await (this.#listening ??= once(this.#server.listen(0, "127.0.0.1").unref(), "listening"));
    this.#host = `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** One job's way to the files that are lent, until the signal aborts. Its password tells whose tool is waiting. */
  reader(signal: AbortSignal): Reader {
    const login = `ffleet:${randomBytes(24).toString("hex")}`;
    const reader = new Reader(this.#lent, () => `http://${login}@${this.#host}`, signal);
    const key = sha256(`Basic ${btoa(login)}`);
    this.#readers.set(key, reader);
    signal.addEventListener("abort", () => this.#readers.delete(key));
    return reader;
  }

  /** The same for as long as the file is, so that a plan that names it can be kept. ffmpeg goes by the extension too. */
  pathOf(version: Version): string {
    const extension = extensionOf(version.url);
    return `http://${this.#host}/${nameOf(version)}${/^\w{1,8}$/.test(extension) ? `.${extension}` : ""}`;
  }

  /** Serves a file until the signal aborts. */
  lend(origin: Origin, version: Version, signal: AbortSignal, onFailure: (error: unknown) => void): void {
    signal.throwIfAborted();
    const path = this.pathOf(version);
    const lent = this.#lent.get(path) ?? {
      file: new RemoteFile(origin, version, this.#cache, nameOf(version)),
      holders: new Set(),
    };
    lent.holders.add(onFailure);
    // One job may have many files.
    setMaxListeners(0, signal);
    this.#lent.set(path, lent);
    signal.addEventListener("abort", () => {
      if (!lent.holders.delete(onFailure) || lent.holders.size > 0) return;
      this.#lent.delete(path);
      lent.file.close();
    });
  }

  async #serve({ url: path = "", headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const refuse = (status: number, more = {}) =>
      void response.writeHead(status, { "content-length": 0, connection: "close", ...more }).end();
    const reader = this.#readers.get(sha256(headers["proxy-authorization"] ?? ""));
    if (!reader) return refuse(407, { "proxy-authenticate": 'Basic realm="ffleet"' });
    const lent = this.#lent.get(path);
    if (!lent) return refuse(404);

    const { bytes } = lent.file.version;
    const [, first = 0, last = Infinity] = /^bytes=(\d+)-(\d+)?$/.exec(headers.range ?? "") ?? [];
    const [from, to] = [Number(first), Math.min(Number(last) + 1, bytes)];
    if (from >= to) return refuse(416, { "content-range": `bytes */${bytes}` });
    response.writeHead(206, {
      "accept-ranges": "bytes",
      "content-length": to - from,
      "content-range": `bytes ${from}-${to - 1}/${bytes}`,
    });
    // ffmpeg hangs up on its last request only once it has these.
    response.flushHeaders();
    const hungUp = new AbortController();
    response.once("close", () => hungUp.abort());
    await pipeline(reader.bytes(path, from, to, hungUp.signal), response).catch(() => {});
  }
}

function nameOf({ url, bytes, tag, access }: Version): string {
  return sha256(JSON.stringify([url, bytes, tag, access])).slice(0, 32);
}
