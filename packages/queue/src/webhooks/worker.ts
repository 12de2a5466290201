import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "@ffleet/job";
import { type Job as BullJob, DelayedError, WaitingError, Worker } from "bullmq";
import type { Redis } from "ioredis";
import type { StoredJob } from "../jobs/record.ts";
import { toJob } from "../jobs/view.ts";
import { redisTimeoutMs } from "../redis/client.ts";
import { disconnect } from "../redis/disconnect.ts";
import type { Store } from "../store.ts";

/** A job as it was when it ended. A replayed job ends again, under another `id`. */
export interface Webhook {
  id: string;
  job: Job;
  /** This one included. */
  tries: number;
  /** The id of the token that added the job. */
  token?: string;
}

/** What is to follow a try at a delivery. */
export interface Outcome {
  problem?: string;
  /** When the webhook is due again. Without it, the webhook is forgotten. */
  retryInMs?: number;
  /** How long no server sends any. With Infinity, this one sends no more. */
  quietMs: number;
  /** Its receiver could not be tried now. It is due again in `retryInMs`, and this counts as no try. */
  isPutOff?: boolean;
}

/** How many of each queue's are under way at once. Those of tokens are bounded for each receiver instead. */
const concurrencies = { webhooks: 16, "token-webhooks": 100_000 };

export type WebhookQueue = keyof typeof concurrencies;

type Deliver = (webhook: Webhook) => Promise<Outcome>;

class TryAgain extends Error {
  readonly inMs: number;

  constructor(problem: string | undefined, inMs: number) {
    super(problem);
    this.inMs = inMs;
  }
}

/** They are set on each entry as it is taken, since those that 0.2.0 queued have none. `deliver` decides when to give up. */
const retryOptions = { attempts: Infinity, backoff: { type: "custom" }, stackTraceLimit: 1 };

const workerOptions = {
  // A server that dies is no fault of the webhook's.
  maxStalledCount: 2 ** 31,
  stalledInterval: 2000,
  runRetryDelay: 500,
  removeOnComplete: { count: 0 },
  // It is never reached, but `rateLimit` holds only the workers that have a limiter.
  limiter: { max: 2 ** 31, duration: 1000 },
  settings: {
    backoffStrategy: (_tries: number, _type?: string, error?: Error) =>
      error instanceof TryAgain ? error.inMs : 60_000,
  },
  skipVersionCheck: true,
};

/** BullMQ waits out an outage by itself, and blocks on a connection for up to 10 s. */
const patientConnection = {
  enableOfflineQueue: true,
  autoResendUnfulfilledCommands: true,
  maxRetriesPerRequest: null,
  commandTimeout: undefined,
  socketTimeout: 15_000,
};

/**
 * Has BullMQ's scripts run in a Redis that is full, as ffleet's do: a delivery frees memory. Redis refuses only a
 * script's first write, and never a deletion.
 */
function evenWhenFull(client: Redis, unusedKey: string): Redis {
  const define = client.defineCommand.bind(client);
  client.defineCommand = (name, script) =>
    define(name, { ...script, lua: `redis.call('DEL', ${JSON.stringify(unusedKey)})\n${script.lua}` });
  return client;
}

/** A BullMQ `Worker` on one of the queues of webhooks. */
export class WebhookWorker {
  readonly #client: Redis;
  readonly #worker: Worker<Partial<StoredJob>>;
  readonly #deliver: Deliver;
  #isStopped = false;

  /** The store must have answered a call, so that its data is known to be in this release's format. */
  constructor(store: Store, queue: WebhookQueue, deliver: Deliver, onError: (error: Error) => void) {
    this.#deliver = deliver;
    this.#client = evenWhenFull(store.client.duplicate(patientConnection), store.key("nothing"));
    this.#worker = new Worker(queue, (entry, token) => this.#process(entry, token), {
      ...workerOptions,
      concurrency: concurrencies[queue],
      connection: this.#client,
      prefix: store.prefix,
    });
    this.#worker.on("error", (error) => {
      // BullMQ would repeat a command that Redis refuses without a pause.
      this.#worker.pause(true).catch(onError);
      if (error.name === "ReplyError") onError(new Error(error.message));
    });
  }

  /** Carries on after an error. */
  async resume(): Promise<void> {
    if (this.#worker.isPaused() && !this.#isStopped) await this.#worker.resume();
  }

  /** Takes no more, and waits for the deliveries under way, but not for a Redis that is away. */
  async close(): Promise<void> {
    this.#isStopped = true;
    const closed = this.#worker.close(this.#client.status !== "ready");
    await Promise.race([closed, sleep(redisTimeoutMs, undefined, { ref: false })]);
    disconnect(this.#client);
  }

  async #process(entry: BullJob<Partial<StoredJob>>, token?: string): Promise<void> {
    const { id, data, attemptsMade, stalledCounter } = entry;
    // One that has expired, or whose job was deleted, leaves only its id.
    if (!id || !data.record || !data.entry) return;
    Object.assign(entry.opts, retryOptions);
    // A worker that is paused still gets the entry that it was waiting for.
    if (this.#isStopped) {
      await entry.moveToWait(token);
      throw new WaitingError();
    }
    const job = toJob({ record: data.record, entry: data.entry });
    const { problem, retryInMs, quietMs, isPutOff } = await this.#deliver({
      id,
      job,
      tries: attemptsMade + stalledCounter + 1,
      token: data.record.token,
    });
    if (isPutOff) {
      await entry.moveToDelayed(Date.now() + (retryInMs ?? 0), token);
      throw new DelayedError();
    }
    if (quietMs === Infinity) {
      this.#isStopped = true;
      await this.#worker.pause(true);
    } else if (quietMs > 0) await this.#worker.rateLimit(quietMs);
    if (retryInMs !== undefined) throw new TryAgain(problem, retryInMs);
  }
}
