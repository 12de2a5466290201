import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetError, type JobError, type MediaInfo, type Signatures } from "@ffleet/job";
import { canTry, fit, hasProspect, knownRoots, needsToRead } from "@ffleet/routing";
import type { Store } from "../store.ts";
import { knownHosts } from "./known-hosts.ts";
import { type LiveHost, listHosts } from "./workers.ts";

// A probe and its answer are messages between a producer and one worker. Nothing of either is stored.

export interface ProbeRequest {
  input: string;
  signatures: Signatures;
}

type Question = ProbeRequest & { id: string; replyTo: string };
type Answer = { id: string; info?: MediaInfo; error?: JobError };

/** How long a probe may take, its wait for a turn included. */
export const probeMs = 30_000;

const presenceMs = 1000;

/** After one of these errors, another host may still be able to answer. */
const hostsFaults = ["WORKER_UNAVAILABLE", "OUTSIDE_ROOTS", "UNSUPPORTED"];

const unavailable = (why: string) => new FleetError("WORKER_UNAVAILABLE", why);

/** Answers the probes for one run of a worker, until the store closes. */
export function answerProbes(
  store: Store,
  instance: string,
  probe: (request: ProbeRequest) => Promise<MediaInfo>,
) {
  async function answer({ id, replyTo, ...request }: Question): Promise<void> {
    const outcome = await probe(request).then(
      (info) => ({ info }),
      (error: FleetError) => ({ error: error.toJSON() }),
    );
    store.announce(`answers:${replyTo}`, JSON.stringify({ id, ...outcome } satisfies Answer));
  }
  const onMessage = async (message: string) => answer(JSON.parse(message));
  store.listen(
    `probes:${instance}`,
    (message) => void onMessage(message).catch(() => {}),
    () => {},
  );
}

/** Has workers probe inputs for one producer. */
export class Prober {
  readonly #store: Store;
  readonly #name = randomUUID();
  readonly #waiting = new Map<string, (answer: Answer) => void>();
  #listening: Promise<void> | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Tries each live host that may have the input, at random, until one has an answer that is about the input. */
  async probe(request: ProbeRequest, signal?: AbortSignal): Promise<MediaInfo> {
    const store = this.#store;
    this.#listening ??= new Promise((resolve) => store.listen(`answers:${this.#name}`, this.#hear, resolve));
    const [hosts, known] = await Promise.all([listHosts(store), knownHosts(store)]);
    if (hosts.length === 0) throw unavailable("no worker is running, and probing a file needs one");
    const needs = needsToRead(request.input, knownRoots([...known.hosts, ...hosts]));
    const fits = hosts.map((host) => ({
      host,
      fit: fit(needs, host.abilities, host.troubles),
      draw: Math.random(),
    }));

    const [why] = fits.flatMap(({ fit }) => (fit.verdict === "later" ? fit.why : []));
    let error: JobError =
      why ||
      hasProspect(
        needs,
        known.hosts.filter(({ awaySeconds }) => awaySeconds > 0),
      )
        ? unavailable(why ?? `no live worker has the root of ${request.input}`)
        : new FleetError("OUTSIDE_ROOTS", `${request.input} is outside the workers' roots`);
    for (const { host } of fits.filter(({ fit }) => canTry(fit)).sort((a, b) => a.draw - b.draw)) {
      const answer = await this.#ask(host, request, signal);
      if (answer.info) return answer.info;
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
  async #ask(
    { instance, info }: LiveHost,
    request: ProbeRequest,
    signal?: AbortSignal,
  ): Promise<Omit<Answer, "id">> {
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
