import * as http from "node:http";
import { finished, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { FleetError, type JobError, messageOf } from "@ffleet/job";

/** Well over the 5 s in which a server says that its Redis is away. */
const silenceMs = 15_000;

export interface Sending {
  /** Sent as JSON, unless it is a stream. */
  body?: unknown;
  headers?: http.OutgoingHttpHeaders;
  signal?: AbortSignal;
  /** How long the connection may be silent. */
  timeout?: number;
}

/** A fleet's server. Every failure is a `FleetError`: the server's own, or SERVER_UNREACHABLE. */
export class Api {
  /** Without a final slash, a password or a query, so that messages can show it. */
  readonly url: string;
  readonly #token: string;
  readonly #prefix: string;
  #agent: http.Agent | undefined;
  isClosed = false;

  constructor(url: string, token: string) {
    const { origin, pathname } = new URL(url);
    this.#prefix = pathname.replace(/\/+$/, "");
    this.url = origin + this.#prefix;
    this.#token = token;
  }

  get<T>(path: string): Promise<T> {
    return this.send("GET", path).then((response) => this.#read<T>(response));
  }

  post<T = void>(path: string, body: unknown, sending?: Sending): Promise<T> {
    return this.send("POST", path, { ...sending, body }).then((response) => this.#read<T>(response));
  }

  delete<T>(path: string, sending?: Sending): Promise<T> {
    return this.send("DELETE", path, sending).then((response) => this.#read<T>(response));
  }

  /** Resolves with a successful response, which the caller must read. */
  async send(method: string, path: string, sending: Sending = {}): Promise<http.IncomingMessage> {
    const response = await this.#request(method, path, sending).catch((error: unknown) => {
      sending.signal?.throwIfAborted();
      throw error instanceof FleetError ? error : this.unreachable(error);
    });
    if (Number(response.statusCode) < 300) return response;
    const { error } = await this.#read<{ error?: JobError }>(response);
    throw error?.code ? new FleetError(error.code, error.message, error) : this.#strange(response);
  }

  unreachable(cause: unknown): FleetError {
    // A refused connection to several addresses has no message.
    const why = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
    return new FleetError("SERVER_UNREACHABLE", `the server at ${this.url} is unreachable: ${why}`);
  }

  close(): void {
    this.isClosed = true;
    this.#agent?.destroy();
  }

  /** Not `fetch`, which would resolve a group named "..", and cannot let a process end while a response is open. */
  async #request(method: string, path: string, { body, headers, signal, timeout = silenceMs }: Sending) {
    const { Agent, request } = this.url.startsWith("https:") ? await import("node:https") : http;
    if (this.isClosed) throw new Error("the connection was closed");
    const agent = (this.#agent ??= new Agent({ keepAlive: true, timeout: 4000 }));
    const all = { authorization: `Bearer ${this.#token}`, "content-type": "application/json", ...headers };
    return new Promise<http.IncomingMessage>((resolve, reject) => {
      const options = { method, path: this.#prefix + path, headers: all, agent, signal, timeout };
      const sent = request(this.url, options, resolve).on("error", reject);
      sent.on("timeout", () => sent.destroy(new Error(`it was silent for ${timeout / 1000} s`)));
      if (!(body instanceof Readable)) return void sent.end(JSON.stringify(body));
      finished(body, (error) => error && sent.destroy(error));
      body.pipe(sent);
      sent.on("close", () => body.destroy());
    });
  }

  async #read<T>(response: http.IncomingMessage): Promise<T> {
    const json = await text(response).catch((error: unknown) => Promise.reject(this.unreachable(error)));
    try {
      return JSON.parse(json);
    } catch {
      throw this.#strange(response);
    }
  }

  /** For an answer that is a proxy's, or another program's. */
  #strange({ statusCode = 0, statusMessage }: http.IncomingMessage): FleetError {
    const answer = `it answered ${statusCode} ${statusMessage}`;
    if (statusCode >= 500) return this.unreachable(answer);
    return new FleetError("INVALID_SETTINGS", `expected ffleet's server at ${this.url}, but ${answer}`);
  }
}
