import { once } from "node:events";
import { createServer, type Server } from "node:net";

/** A name in Linux's abstract socket namespace is a lock that every worker here sees, and that dies with its process. */
async function lock(cpu: number): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy()).unref();
  return once(server.listen(`\0ffleet-cpu-${cpu}`), "listening").then(
    () => server,
    () => undefined,
  );
}

/** Shares out CPUs among a worker's jobs, and keeps clear of those that other workers on the machine have taken. */
export class CoreClaims {
  readonly #cpus: number[];
  readonly #claims = new Map<object, { cpu: number; lock?: Server }[]>();

  /** `cpus` are in order of preference. */
  constructor(cpus: number[]) {
    this.#cpus = cpus;
  }

  /** The owner's CPUs, once it has `count` of them. It keeps those that it had. */
  async claim(owner: object, count: number): Promise<number[]> {
    const own = this.#claims.get(owner) ?? [];
    this.#claims.set(owner, own);
    for (const spare of own.splice(count)) spare.lock?.close();
    const isFree = (cpu: number) => ![...this.#claims.values()].flat().some((claim) => claim.cpu === cpu);
    for (const cpu of this.#cpus) {
      const taken = own.length < count && isFree(cpu) ? await lock(cpu) : undefined;
      if (taken) own.push({ cpu, lock: taken });
    }
    // Workers whose budgets add up to more than the machine have to share.
    for (const cpu of this.#cpus) if (own.length < count && isFree(cpu)) own.push({ cpu });
    return own.map(({ cpu }) => cpu);
  }

  /** Returns whether the owner had a claim. */
  release(owner: object): boolean {
    for (const claim of this.#claims.get(owner) ?? []) claim.lock?.close();
    return this.#claims.delete(owner);
  }
}
