import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { extensionOf } from "@ffleet/job";
import { sha256 } from "../contents.ts";
import { download, linger } from "./download.ts";
import type { Origin, Version } from "./origin.ts";
import { type Paged, Pages } from "./pages.ts";

interface Lent extends Paged {
  /** How many jobs have it open. */
  users: number;
  /** Bytes that tools have been sent. */
  served: number;
}

/**
 * Serves remote files to ffmpeg on loopback, by ranges, so that ffmpeg knows no credentials and reads only what it
 * needs. Other users can see a process's arguments but not its environment, so the password goes there, as a proxy's.
 */
export class Relay {
  readonly #password = randomBytes(24).toString("hex");
  readonly #server = createServer((request, response) => void this.#serve(request, response));
  readonly #lent = new Map<string, Lent>();
  readonly #pages = new Pages();
  readonly #failures = new EventEmitter<Record<string, [unknown]>>().setMaxListeners(0);
  #listening: Promise<unknown> | undefined;
  #host = "";

  async listen(): Promise<void> {
    await (this.#listening ??= once(this.#server.listen(0, "127.0.0.1").unref(), "listening"));
    this.#host = `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  get env(): Record<string, string> {
    return { http_proxy: `http://ffleet:${this.#password}@${this.#host}`, no_proxy: "" };
  }

  /** The same for as long as the file is, so that a plan that names it can be kept. ffmpeg goes by the extension too. */
  pathOf({ url, bytes, tag, access }: Version): string {
    const extension = /^\w{1,8}$/.test(extensionOf(url)) ? `.${extensionOf(url)}` : "";
    return `http://${this.#host}/${sha256(JSON.stringify([url, bytes, tag, access])).slice(0, 32)}${extension}`;
  }

  /** Serves a file until the returned function is called. To ffmpeg a failed read looks like the file's end. */
  lend(origin: Origin, version: Version, onFailure: (error: unknown) => void): () => void {
    const path = this.pathOf(version);
    const lent = this.#lent.get(path) ?? { path, origin, version, users: 0, served: 0 };
    lent.users++;
    this.#lent.set(path, lent);
    this.#failures.on(path, onFailure);
    return () => {
      this.#failures.off(path, onFailure);
      if (--lent.users === 0) this.#lent.delete(path);
    };
  }

  served(args: string[]): number {
    return args.reduce((bytes, arg) => bytes + (this.#lent.get(arg)?.served ?? 0), 0);
  }

  /** For readers of headers in this process. */
  file(path: string): { size: number; read: (offset: number, length: number) => Promise<Uint8Array> } {
    const size = this.#opened(path).version.bytes;
    let last: { from: number; bytes: Buffer } = { from: 0, bytes: Buffer.alloc(0) };
    const read = async (from: number, length: number) => {
      // Each time, so that a long walk through the file ends with its job.
      const lent = this.#opened(path);
      const to = Math.min(from + length, size);
      if (from >= to) return Buffer.alloc(0);
      if (from < last.from || to > last.from + last.bytes.length) {
        const page = await this.#pages.at(lent, from);
        const rest = await buffer(download(lent.origin, lent.version, { from: from + page.length, to }));
        last = { from, bytes: rest.length > 0 ? Buffer.concat([page, rest]) : page };
      }
      return last.bytes.subarray(from - last.from, to - last.from);
    };
    return {
      size,
      read: (from, length) =>
        read(from, length).catch((error: unknown) => {
          this.#failures.emit(path, error);
          throw error;
        }),
    };
  }

  #opened(path: string): Lent {
    const lent = this.#lent.get(path);
    if (!lent) throw new Error(`${path} is not open`);
    return lent;
  }

  async *#bytes(lent: Lent, from: number, to: number, signal: AbortSignal) {
    try {
      const page = (await this.#pages.at(lent, from)).subarray(0, to - from);
      lent.served += page.length;
      yield page;
      if (from + page.length < to) await linger(signal);
      for await (const block of download(
        lent.origin,
        lent.version,
        { from: from + page.length, to },
        signal,
      )) {
        lent.served += block.length;
        yield block;
      }
    } catch (error) {
      // Before the connection drops, so that the job is stopped before its tool can make anything of that.
      if (!signal.aborted) this.#failures.emit(lent.path, error);
      throw error;
    }
  }

  async #serve({ url: path = "", headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const refuse = (status: number, more = {}) =>
      void response.writeHead(status, { "content-length": 0, connection: "close", ...more }).end();
    // Comparing hashes tells nothing by its timing.
    if (sha256(headers["proxy-authorization"] ?? "") !== sha256(`Basic ${btoa(`ffleet:${this.#password}`)}`))
      return refuse(407, { "proxy-authenticate": 'Basic realm="ffleet"' });
    const lent = this.#lent.get(path);
    if (!lent) return refuse(404);

    const { bytes } = lent.version;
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
    await pipeline(this.#bytes(lent, from, to, hungUp.signal), response).catch(() => {});
  }
}
