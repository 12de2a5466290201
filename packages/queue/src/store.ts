import { setTimeout as sleep } from "node:timers/promises";
import { FleetError } from "@ffleet/job";
import { parseRedisUrl, type RedisUrl } from "@ffleet/settings";
import type { Redis } from "ioredis";
import { toLuaJson } from "./lua/json.ts";
import { link } from "./lua/link.ts";
import { createClient, isOutage, redisTimeoutMs } from "./redis/client.ts";
import { disconnect } from "./redis/disconnect.ts";
import { assertSuitable, isOtherFormat, lackOfLua } from "./redis/suitability.ts";

export interface StoreOptions {
  /** A Redis URL or a socket's path. */
  address: string;
  prefix: string;
}

/**
 * `wake` tells workers to look now. `changes` carries the id of a job that changed, and `tenant-changes` the same with a
 * space and its tenant. `surveys` carries a question for every worker, `probes` calls on one worker, and `answers` go to
 * one producer. Any message may be lost.
 */
type Channel = "wake" | "changes" | "tenant-changes" | "surveys" | `probes:${string}` | `answers:${string}`;

type ScriptCommand = (key: string, input: string) => Promise<string | null>;

/** One fleet's data in Redis. Every call answers within seconds, or rejects with REDIS_UNREACHABLE. */
export class Store {
  /** Without credentials. */
  readonly address: string;
  readonly client: Redis;
  /** In braces, as all keys and channels begin. */
  readonly prefix: string;
  readonly #url: RedisUrl;
  readonly #migrate: (store: Store) => Promise<void>;
  readonly #subscribers = new Set<Redis>();
  readonly #unsent = new Map<object, Promise<unknown>>();
  #isClosed = false;
  #lastError = "no answer";
  #connecting: Promise<void> | undefined;
  #suitable: Promise<void> | undefined;
  #migration: Promise<void> | undefined;

  constructor({ address, prefix }: StoreOptions, migrate: (store: Store) => Promise<void>) {
    this.#migrate = migrate;
    this.#url = parseRedisUrl(address);
    this.address = this.#url.shown;
    this.prefix = `{${prefix}}`;
    this.client = createClient(this.#url, this.prefix);
    // Only the message is kept: the error of a failed login holds the password.
    this.client.on("error", (error: NodeJS.ErrnoException) => {
      this.#lastError = error.message || (error.code ?? "no answer");
    });
    this.client.on("ready", () => {
      this.#suitable = undefined;
    });
  }

  get isConnected(): boolean {
    return this.client.status === "ready";
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** A key of ffleet's own, as the scripts' `key` names it. */
  key(name: string): string {
    return `${this.prefix}:fleet:${name}`;
  }

  /** The JSON under a key of ffleet's own, if there is any. */
  async readJson<T>(name: string): Promise<T | undefined> {
    const json = await this.call((client) => client.get(this.key(name)));
    return json === null ? undefined : JSON.parse(json);
  }

  /** The time by Redis's clock, in milliseconds. */
  async now(): Promise<number> {
    const [seconds, microseconds] = await this.call((client) => client.time());
    return Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000);
  }

  /** Runs Redis commands once the connection is up and the server is known to be fit for a queue. */
  call<T>(commands: (client: Redis) => Promise<T>): Promise<T> {
    return this.callUnchecked(async (client) => {
      await (this.#suitable ??= this.#checkSuitable());
      return commands(client).catch(async (error: unknown) => {
        // The check says it in plain words.
        if (isOtherFormat(error)) await (this.#suitable = this.#checkSuitable());
        throw error;
      });
    });
  }

  /** As `call`, on any server that answers. */
  async callUnchecked<T>(commands: (client: Redis) => Promise<T>): Promise<T> {
    if (this.#isClosed) throw this.#unreachable("the connection was closed");
    try {
      if (!this.isConnected) await (this.#connecting ??= this.#untilConnected());
      this.#gatherWrites();
      return await commands(this.client);
    } catch (error) {
      // ioredis attaches the command's arguments, which may hold a signature, and errors are logged.
      if (error instanceof Error) Reflect.deleteProperty(error, "command");
      if (!isOutage(error)) throw lackOfLua(error, this.#url) ?? error;
      throw this.#unreachable(
        error.name === "MaxRetriesPerRequestError" ? "the connection was lost" : error.message,
      );
    }
  }

  /** Runs a script in lua/commands, which says at its top what it takes and returns. */
  run<Output = void>(script: string, input: unknown = 0): Promise<Output> {
    return this.call(() => this.runUnchecked<Output>(script, input));
  }

  /** As `run`, for use inside `callUnchecked`. */
  async runUnchecked<Output = void>(script: string, input: unknown = 0): Promise<Output> {
    const { client } = this;
    const name = `ffleet:${script}`;
    if (!(name in client)) client.defineCommand(name, { lua: link(script), numberOfKeys: 1 });
    const command: ScriptCommand = Reflect.get(client, name);
    const output = await command.call(client, `${this.prefix}:`, toLuaJson(input));
    return output === null ? (undefined as Output) : JSON.parse(output);
  }

  /** Runs plain commands in one step, even in a Redis that is full. Gives the first one's answer, or false for none. */
  write<Answer = void>(...commands: (string | number)[][]): Promise<Answer> {
    return this.run("write", commands);
  }

  /** Those who want the same read before it has gone out share it, and must not change what it gives. */
  share<T>(read: (store: Store) => Promise<T>): Promise<T> {
    const answer = (this.#unsent.get(read) as Promise<T> | undefined) ?? read(this);
    if (this.isConnected && this.client.stream.writableCorked) this.#unsent.set(read, answer);
    return answer;
  }

  announce(channel: Channel, message = ""): void {
    this.client.publish(`${this.prefix}:${channel}`, message).catch(() => {});
  }

  /** Listens until the store closes. `onSubscribed` marks each moment before which messages may have been missed. */
  listen(channel: Channel, onMessage: (message: string) => void, onSubscribed = () => {}): void {
    if (this.#isClosed) return;
    const subscriber = createClient(this.#url, this.prefix);
    subscriber.options.autoResubscribe = false;
    subscriber.on("error", () => {});
    subscriber.on("message", (_channel: string, message: string) => onMessage(message));
    subscriber.on("ready", () => {
      subscriber.subscribe(`${this.prefix}:${channel}`).then(
        () => onSubscribed(),
        () => {},
      );
    });
    this.#subscribers.add(subscriber);
  }

  async close(): Promise<void> {
    // A second disconnect would keep the process alive for ioredis's 2 s timer.
    if (this.#isClosed) return;
    this.#isClosed = true;
    for (const client of [this.client, ...this.#subscribers]) disconnect(client);
  }

  /** The commands of one turn of the event loop go out in one write, which wakes Redis once. */
  #gatherWrites(): void {
    const { stream } = this.client;
    if (stream.writableCorked) return;
    stream.cork();
    setImmediate(() => {
      this.#unsent.clear();
      stream.uncork();
    });
  }

  #untilConnected(): Promise<void> {
    return new Promise((resolve, reject) => {
      const finish = () => {
        clearTimeout(timer);
        this.client.off("ready", finish).off("end", finish);
        this.#connecting = undefined;
        if (this.isConnected) resolve();
        else reject(this.#unreachable(this.#lastError));
      };
      const timer = setTimeout(finish, redisTimeoutMs);
      this.client.on("ready", finish).on("end", finish);
    });
  }

  async #checkSuitable(): Promise<void> {
    try {
      const { needsMigration } = await assertSuitable(this.client, this.prefix, this.#url);
      if (needsMigration) await this.#migrateForAWhile();
    } catch (error) {
      this.#suitable = undefined;
      throw error;
    }
  }

  /** A long migration goes on in the background, so that calls still answer within seconds. */
  async #migrateForAWhile(): Promise<void> {
    this.#migration ??= this.#migrate(this).finally(() => {
      this.#migration = undefined;
    });
    const isDone = await Promise.race([
      this.#migration.then(() => true),
      sleep(redisTimeoutMs, false, { ref: false }),
    ]);
    if (!isDone) throw this.#unreachable("its data is being migrated to this release's format");
  }

  #unreachable(cause: string): FleetError {
    return new FleetError("REDIS_UNREACHABLE", `Redis at ${this.address} is unreachable: ${cause}`);
  }
}
