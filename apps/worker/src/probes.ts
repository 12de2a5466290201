import { setInterval as every } from "node:timers/promises";
import { Runner } from "@ffleet/ffmpeg";
import { FleetError, hasCode, type MediaInfo, messageOf, Unsupported } from "@ffleet/job";
import { type ProbeRequest, probeMs } from "@ffleet/queue";
import { type Reader, type Source, unlessAborted } from "@ffleet/storage";
import { describeInput, probe } from "@ffleet/transcode";
import pLimit, { type LimitFunction } from "p-limit";
import type { Host } from "./host.ts";

/** At a tenth of a second each, the last of them is answered well within its time. */
const maxWaiting = 100;

/** Probes that wait for their servers. The oldest gives way to a new one, so silent servers keep nobody out. */
class WaitingRoom {
  readonly #probes = new Set<AbortController>();
  readonly #size: number;

  constructor(size: number) {
    this.#size = size;
  }

  async during<T>(probe: AbortController, wait: Promise<T>): Promise<T> {
    const [oldest] = this.#probes.size < this.#size ? [] : this.#probes;
    if (oldest) {
      this.#probes.delete(oldest);
      const why = "the file's server is slow to answer, and the worker has too many probes waiting";
      oldest.abort(new FleetError("WORKER_UNAVAILABLE", `${why}; try again shortly`));
    }
    this.#probes.add(probe);
    return wait.finally(() => this.#probes.delete(probe));
  }
}

/** Resolves once a read has been found waiting twice in a row. */
async function untilStalled(reader: Reader, signal: AbortSignal): Promise<undefined> {
  let wasWaiting = false;
  for await (const _ of every(100, undefined, { signal })) {
    if (wasWaiting && reader.isWaiting) break;
    wasWaiting = reader.isWaiting;
  }
}

/** Probes inputs beside the host's jobs. They hold no core, so only a few run at once. */
export class Probes {
  readonly #host: Host;
  /** A hung mount must not hold up the probes of remote files, nor the other way round. */
  readonly #turns: Record<"local" | "remote", LimitFunction>;
  /** For a file's first bytes. */
  readonly #opening = new WaitingRoom(maxWaiting);
  /** For later ones, perhaps with an ffprobe that takes memory. */
  readonly #stalled: WaitingRoom;

  constructor(host: Host) {
    const atOnce = Math.ceil(host.budget.cores / 8);
    this.#host = host;
    this.#turns = { local: pLimit(atOnce), remote: pLimit(atOnce + 1) };
    this.#stalled = new WaitingRoom(8 * (atOnce + 1));
  }

  /** Rejects with a `FleetError`, by `probeMs` at the latest. */
  async probe(request: ProbeRequest): Promise<MediaInfo> {
    const { storage } = this.#host;
    const ended = new AbortController();
    const { signal } = ended;
    AbortSignal.timeout(probeMs).addEventListener("abort", () =>
      ended.abort(new FleetError("TIMEOUT", `the probe took over ${probeMs / 1000} s`)),
    );
    const relay = storage.isRemote(request.input) && storage.remote?.relay;
    const answer = () =>
      relay
        ? this.#probeRemote(request, relay.reader(signal), ended)
        : this.#inTurn("local", signal, async () => this.#describe(await this.#open(request, ended), signal));
    try {
      return await unlessAborted(answer, signal);
    } catch (error) {
      if (error instanceof FleetError) throw error;
      throw new FleetError(hasCode(error, "ENOENT") ? "INPUT_NOT_FOUND" : "STORAGE_FAILED", messageOf(error));
    } finally {
      ended.abort();
    }
  }

  /** It has a turn only while it has bytes to work on. */
  async #probeRemote(request: ProbeRequest, reader: Reader, ended: AbortController): Promise<MediaInfo> {
    const { signal } = ended;
    const opening = this.#open(request, ended).then(async (source) => {
      await reader.file(source.path).read(0, 1);
      return source;
    });
    const source = await this.#opening.during(ended, opening);
    const { answer, info } = await this.#inTurn("remote", signal, async () => {
      const answer = this.#describe(source, signal, reader);
      return { answer, info: await Promise.race([answer, untilStalled(reader, signal)]) };
    });
    return info ?? this.#stalled.during(ended, answer);
  }

  /** The turn ends with the probe, though a call into a hung mount never returns. */
  #inTurn<T>(kind: "local" | "remote", signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const turns = this.#turns[kind];
    if (turns.pendingCount < maxWaiting) return turns(() => unlessAborted(work, signal));
    const why = `the worker ${this.#host.name} already has ${maxWaiting} probes waiting; try again shortly`;
    return Promise.reject(new FleetError("WORKER_UNAVAILABLE", why));
  }

  #open({ input, signatures, folders }: ProbeRequest, ended: AbortController): Promise<Source> {
    return this.#host.storage.of(input, folders).openSource(input, {
      signature: { query: signatures[input] },
      signal: ended.signal,
      onFailure: (error) => ended.abort(error),
    });
  }

  async #describe(source: Source, signal: AbortSignal, relay?: Reader): Promise<MediaInfo> {
    const { installation, confinement, memoryLimit } = this.#host;
    signal.throwIfAborted();
    const isFlood = this.#turns[relay ? "remote" : "local"].pendingCount > 0;
    const tools = new Runner(installation, {
      ...confinement,
      // One probe goes ahead of the encodes, and a flood of them does not.
      nice: isFlood ? confinement.nice : 0,
      relay,
      reserve: (bytes, run) =>
        bytes <= memoryLimit
          ? run()
          : Promise.reject(new Unsupported("the input's frames are too large for this host's memory", [])),
    });
    signal.addEventListener("abort", () => tools.stop(signal.reason, "kill"));
    return describeInput(await probe(tools, source.path), source.identity.bytes);
  }
}
