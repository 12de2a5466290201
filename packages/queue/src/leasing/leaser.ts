import { randomUUID } from "node:crypto";
import type { Route } from "@ffleet/routing";
import type { Entry, Task } from "../jobs/record.ts";
import { specIn } from "../jobs/stored-spec.ts";
import type { Store } from "../store.ts";
import { JobLease } from "./job-lease.ts";
import type { Grant, Lease } from "./lease.ts";
import { TaskLease } from "./task-lease.ts";

/** Who leases, and on what terms. */
export interface LeaserOptions {
  worker: string;
  /** What one lease costs on this host. */
  cores: number;
  leaseMs: number;
}

type Granted = Pick<Grant, "record" | "entry" | "isCapped"> & { parent?: Entry };

/** Takes jobs and tasks from the lanes for one worker. */
export class Leaser {
  readonly #store: Store;
  readonly #terms: LeaserOptions;
  /** The tokens of leases whose answers were lost. */
  readonly #unanswered = new Set<string>();

  constructor(store: Store, terms: LeaserOptions) {
    this.#store = store;
    this.#terms = { ...terms, leaseMs: Math.round(terms.leaseMs) };
  }

  /**
   * The first job of the tenant whose turn it is on a route, or its next task. Undefined if none is left.
   * `batch` are the leases with which it is to share a process. The tenants that are `passedOver` keep their places.
   */
  async lease(
    { id, priority }: Pick<Route, "id" | "priority">,
    batch: Lease[] = [],
    passedOver: string[] = [],
  ): Promise<JobLease | TaskLease | undefined> {
    const lock = { token: randomUUID(), ms: this.#terms.leaseMs, sentAt: performance.now() };
    const tenants = [...new Set(batch.map(({ spec }) => spec.tenant))];
    const granted = await this.#store
      .run<Granted | undefined>("lease", {
        ...this.#terms,
        id,
        priority,
        token: lock.token,
        batch: tenants,
        passedOver,
      })
      .catch((error: unknown) => {
        this.#unanswered.add(lock.token);
        throw error;
      });
    if (!granted) return undefined;
    const spec = specIn((granted.parent ?? granted.entry).data);
    const { task }: { task?: Task } = JSON.parse(granted.entry.data);
    const grant = { ...granted, store: this.#store, spec, lock };
    return task ? new TaskLease(grant, task) : new JobLease(grant);
  }

  /** A lease whose answer was lost holds a job that nobody runs. This puts it back before it costs an attempt. */
  async returnUnanswered(): Promise<void> {
    for (const token of this.#unanswered) {
      await this.#store.run("return-lease", token);
      this.#unanswered.delete(token);
    }
  }
}
