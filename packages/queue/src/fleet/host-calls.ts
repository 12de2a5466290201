import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetError, type JobError, type MediaInfo, messageOf, type Signatures } from "@ffleet/job";
import {
  canTry,
  fit,
  hasProspect,
  knownRoots,
  type Needs,
  needsToDelete,
  needsToRead,
} from "@ffleet/routing";
import type { Store } from "../store.ts";
import { knownHosts } from "./known-hosts.ts";
import { type LiveHost, listHosts } from "./workers.ts";

// A producer cannot reach the files, so it calls on a worker to probe an input or to remove an output. A call and its
// answer are messages between the two. Nothing of either is stored.

export interface ProbeRequest {
  input: string;
  signatures: Signatures;
  /** Those of the token that asks. */
  folders?: string[];
}

interface RemovalRequest {
  output: string;
  /** Of the result that the job had. */
  sha256: string;
  folders?: string[];
}

interface Handlers {
  probe(request: ProbeRequest): Promise<MediaInfo>;
  removeOutput(request: RemovalRequest): Promise<boolean>;
}

type Call = ProbeRequest | RemovalRequest;
type Question = Call & { id: string; replyTo: string };
/** `info` is what the handler gave. */
type Answer = { id: string; info?: unknown; error?: JobError };

/** How long a probe may take, its wait for a turn included. */
export const probeMs = 30_000;

const presenceMs = 1000;

/** After one of these errors, another host may still be able to answer. */
const hostsFaults = ["WORKER_UNAVAILABLE", "OUTSIDE_ROOTS", "UNSUPPORTED"];

const unavailable = (why: string) => new FleetError("WORKER_UNAVAILABLE", why);

/** Answers the calls on one run of a worker, until the store closes. */
export function answerHostCalls(store: Store, instance: string, handlers: Handlers) {
  async function answer({ id, replyTo, ...request }: Question): Promise<void> {
    const outcome = await ("output" in request
      ? handlers.removeOutput(request)
      : handlers.probe(request)
    ).then(
      (info) => ({ info }),
      (error: unknown) => ({
        error: error instanceof FleetError ? error : new FleetError("STORAGE_FAILED", messageOf(error)),
      }),
    );
    store.announce(`answers:${replyTo}`, JSON.stringify({ id, ...outcome } satisfies Answer));
  }
  const onMessage = async (message: string) => answer(JSON.parse(message));
  store.listen(`probes:${instance}`, (message) => void onMessage(message).catch(() => {}));
}

/** Calls on workers for one producer. */
export class HostCalls {
  readonly #store: Store;
  readonly #name = randomUUID();
  readonly #waiting = new Map<string, (answer: Answer) => void>();
  #listening: Promise<void> | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  probe(request: ProbeRequest, signal?: AbortSignal): Promise<MediaInfo> {
    const { input, folders } = request;
    return this.#call(request, input, (roots) => needsToRead(input, roots, folders), signal);
  }

  /** False if what is there now, if anything, is not that output. */
  removeOutput(request: RemovalRequest): Promise<boolean> {
    return this.#call(request, request.output, (roots) => needsToDelete(request.output, roots));
  }

  /** Tries each live host that may have the location, at random, until one has an answer that is about the location. */
  async #call<Info>(
    request: Call,
    location: string,
    needsAmong: (roots: string[]) => Needs,
    signal?: AbortSignal,
  ): Promise<Info> {
    const store = this.#store;
    this.#listening ??= new Promise((resolve) => store.listen(`answers:${this.#name}`, this.#hear, resolve));
    const [hosts, known] = await Promise.all([listHosts(store), knownHosts(store)]);
    if (hosts.length === 0)
      throw unavailable(
        `no worker is running, and ${"output" in request ? "deleting" : "probing"} a file needs one`,
      );
    const needs = needsAmong(knownRoots([...known.hosts, ...hosts]));
    const fits = hosts.map((host) => ({
      host,
      fit: fit(needs, host.abilities, host.troubles),
      turn: Math.random(),
    }));

    const isOld = ({ abilities }: LiveHost) => !canTry(fit({ ...needs, places: [] }, abilities));
    if (hosts.every(isOld))
      throw unavailable("every live worker is of an earlier release, which cannot do this");
    const [why] = fits.flatMap(({ fit }) => (fit.verdict === "later" ? fit.why : []));
    const away = known.hosts.filter(({ awaySeconds }) => awaySeconds > 0);
    let error: JobError =
      why || hasProspect(needs, away)
        ? unavailable(why ?? `no live worker has the root of ${location}`)
        : new FleetError("OUTSIDE_ROOTS", `${location} is outside the workers' roots`);
    for (const { host } of fits.filter(({ fit }) => canTry(fit)).sort((a, b) => a.turn - b.turn)) {
      const answer = await this.#ask(host, request, signal);
      if (answer.info !== undefined) return answer.info as Info;
      error = answer.error ?? error;
      if (!hostsFaults.includes(error.code)) break;
    }
    throw new FleetError(error.code, error.message, error);
  }

  readonly #hear = (message: string): void => {
    const answer: Answer = JSON.parse(message);
    this.#waiting.get(answer.id)?.(answer);
  };

  /** A worker that has only just started may not listen yet, and one that dies never answers. */
  async #ask({ instance, info }: LiveHost, request: Call, signal?: AbortSignal): Promise<Omit<Answer, "id">> {
    const store = this.#store;
    const question: Question = { ...request, id: randomUUID(), replyTo: this.#name };
    const answered = new Promise<Answer>((resolve) => this.#waiting.set(question.id, resolve));
    const done = new AbortController();
    const pause = (ms: number) =>
      sleep(ms, undefined, { signal: AbortSignal.any([done.signal, signal ?? []].flat()) });
    const channel = `${store.prefix}:probes:${instance}`;
    const isListening = async () => (await store.call((client) => client.pubsub("NUMSUB", channel)))[1] !== 0;
    try {
      if (await Promise.race([this.#listening, pause(4000).then(() => true)]))
        throw new FleetError(
          "REDIS_UNREACHABLE",
          `Redis at ${store.address} does not let this process subscribe to channels, which a probe needs; check the Redis user's ACL`,
        );
      const send = () => store.call((client) => client.publish(channel, JSON.stringify(question)));
      const isHeard = (await send()) > 0 || (await pause(200).then(send)) > 0;
      for (let waited = 0; isHeard && waited < probeMs + 2000; waited += presenceMs) {
        const answer = await Promise.race([answered, pause(presenceMs)]);
        if (answer) return answer;
        if (!(await isListening())) break;
      }
      return { error: unavailable(`the worker ${info.name} does not answer`) };
    } finally {
      done.abort();
      this.#waiting.delete(question.id);
    }
  }
}
