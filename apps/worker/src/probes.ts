import { Runner } from "@ffleet/ffmpeg";
import { FleetError, hasCode, type MediaInfo, messageOf, Unsupported } from "@ffleet/job";
import { type ProbeRequest, probeMs } from "@ffleet/queue";
import { describeInput, probe } from "@ffleet/transcode";
import pLimit, { type LimitFunction } from "p-limit";
import type { Host } from "./host.ts";

/** At a tenth of a second each, the last of them is answered well within its time. */
const maxWaiting = 100;

/** Probes inputs beside the host's jobs. They hold no core, so only a few run at once. */
export class Probes {
  readonly #host: Host;
  /** A slow server must not hold up the probes of local files. */
  readonly #turns: Record<"local" | "remote", LimitFunction>;

  constructor(host: Host) {
    const atOnce = Math.ceil(host.budget.cores / 8);
    this.#host = host;
    this.#turns = { local: pLimit(atOnce), remote: pLimit(atOnce + 1) };
  }

  /** Rejects with a `FleetError`, by `probeMs` at the latest. */
  async probe(request: ProbeRequest): Promise<MediaInfo> {
    const { name, storage } = this.#host;
    const turns = this.#turns[storage.isRemote(request.input) ? "remote" : "local"];
    if (turns.pendingCount >= maxWaiting)
      throw new FleetError(
        "WORKER_UNAVAILABLE",
        `the worker ${name} already has ${maxWaiting} probes waiting; try again shortly`,
      );
    const late = AbortSignal.timeout(probeMs);
    const timeout = new Promise<never>((_, reject) =>
      late.addEventListener("abort", () =>
        reject(new FleetError("TIMEOUT", `the probe took over ${probeMs / 1000} s`)),
      ),
    );
    // The turn ends at the timeout too, or a hung mount or a silent server would keep it from all other probes.
    const answer = turns(() =>
      late.aborted ? timeout : Promise.race([this.#run(request, late, turns.pendingCount > 0), timeout]),
    );
    return Promise.race([answer, timeout]).catch((error: unknown) => {
      if (error instanceof FleetError) throw error;
      throw new FleetError(hasCode(error, "ENOENT") ? "INPUT_NOT_FOUND" : "STORAGE_FAILED", messageOf(error));
    });
  }

  async #run({ input, signatures }: ProbeRequest, late: AbortSignal, isFlood: boolean): Promise<MediaInfo> {
    const { installation, confinement, storage, memoryLimit } = this.#host;
    const source = await storage.of(input).openSource(input, { query: signatures[input] });
    late.throwIfAborted();
    const tools = new Runner(installation, {
      ...confinement,
      // One probe goes ahead of the encodes, and a flood of them does not.
      nice: isFlood ? confinement.nice : 0,
      relay: storage.remote?.relay,
      reserve: (bytes, run) =>
        bytes <= memoryLimit
          ? run()
          : Promise.reject(new Unsupported("the input's frames are too large for this host's memory", [])),
    });
    late.addEventListener("abort", () =>
      tools.stop(new FleetError("TIMEOUT", "the probe took too long"), "kill"),
    );
    const release = source.hold?.((error) => tools.stop(error, "kill"));
    const facts = await probe(tools, source.path)
      .catch((error: unknown) => Promise.reject(tools.stopReason ?? error))
      .finally(release);
    return describeInput(facts, source.identity.bytes);
  }
}
