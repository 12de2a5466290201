import { jobSpec, validate } from "@ffleet/job";
import { addJobs, Leaser, readJobs, readRoutes, Store } from "@ffleet/queue";
import { chooseRoute } from "@ffleet/routing";
import type { Rig } from "./rig.ts";

export const someResult = {
  action: "transcode",
  bytes: 1,
  sha256: "",
  contentType: "",
  warnings: [],
} as const;

export const badInput = { code: "INPUT_UNREADABLE", message: "bad" } as const;

export const someTasks = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ index, weight: 1, fingerprint: "f", work: {} }));

/** A rig's queue, driven as a producer and a worker that can do anything would. No file is touched. */
export function openQueue(rig: Rig, { leaseMs = 60_000, cores = 1 } = {}) {
  const store = new Store({ address: rig.redis.socket, prefix: "ffleet" });
  const leaser = new Leaser(store, { worker: "tester", cores, leaseMs });
  const leases = new Set<{ abandon(): void }>();
  rig.defer(() => store.close().then(() => leases.forEach((lease) => lease.abandon())));

  async function addMany(count: number, fields: object | ((n: number) => object) = {}) {
    const ids = [];
    for (let done = 0; done < count; done += 100) {
      const specs = Array.from({ length: Math.min(100, count - done) }, (_, n) => {
        const own = typeof fields === "function" ? fields(done + n) : fields;
        return validate(jobSpec, { input: "/a.wav", output: "/a.m4a", preset: "audio", ...own });
      });
      ids.push(
        ...(
          await addJobs(
            store,
            specs.map((spec) => ({ spec })),
          )
        ).map(({ id }) => id),
      );
    }
    return ids;
  }

  async function lease() {
    const route = chooseRoute(await readRoutes(store), () => true);
    const taken = route && (await leaser.lease(route));
    if (taken) leases.add(taken);
    return taken;
  }

  return {
    store,
    leaser,
    addMany,
    lease,
    add: async (fields = {}) => (await addMany(1, fields))[0],
    read: async (id: string) => (await readJobs(store, [id]))[0],
    /** Leases a job and has it succeed after so many CPU seconds. Returns its lease. */
    run: async (cpuSeconds: (lease) => number = () => 0) => {
      const taken = await lease();
      if (!taken) return undefined;
      taken.meter = () => cpuSeconds(taken);
      await taken.succeed(someResult);
      leases.delete(taken);
      return taken;
    },
  };
}
