import { advertised } from "@ffleet/job";
import { type KnownHosts, knownHosts, type Lease } from "@ffleet/queue";
import {
  type Abilities,
  canTry,
  chooseRoute,
  type Discovery,
  featuresOf,
  fit,
  hasProspect,
  knownRoots,
  lacksOf,
  type Needs,
  type Route,
  reviseNeeds,
  type Troubles,
} from "@ffleet/routing";
import type { WorkerContext } from "../context.ts";

type Parts = Pick<WorkerContext, "host" | "store" | "health" | "trials" | "isTransient">;

/** How long the hosts that are started together with this one get to show themselves. */
const startUpMs = 5000;

/** Matches this host's abilities with what jobs need: which it takes, and which it leaves to other hosts. */
export class Router {
  readonly #parts: Parts;
  #latest: { key: string; abilities: Abilities } | undefined;
  /** When it first looked at the queue, by Redis's clock and by its own. */
  #joined: { addedAt: number; at: number } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The same object for as long as they stay the same. */
  get abilities(): Abilities {
    const { host, health, trials } = this.#parts;
    const { installation, memoryLimit: memory } = host;
    const { roots } = health;
    const presets = trials.proved.map(advertised);
    const key = JSON.stringify([roots, presets, installation.commands !== undefined]);
    if (this.#latest?.key !== key) {
      const features = featuresOf(installation, presets);
      this.#latest = { key, abilities: { roots, features, presets, memory } };
    }
    return this.#latest.abilities;
  }

  /** Whether it still leaves the jobs from before its start to hosts that may be starting too, as none does in a passing fleet. */
  get isStartingUp(): boolean {
    return !this.#parts.isTransient && (!this.#joined || performance.now() - this.#joined.at < startUpMs);
  }

  /**
   * The route to lease from: one whose jobs this host can do, or one that no host can, whose jobs it then fails.
   * `troublesFor` is undefined for a route that is closed to it.
   */
  async choose(routes: Route[], now: number, troublesFor: (route: Route) => Troubles | undefined) {
    this.#joined ??= { addedAt: now * 1000, at: performance.now() };
    const { abilities } = this;
    const isForeign = ({ needs }: Route) => fit(needs, abilities).verdict === "no";
    const among = (known: KnownHosts | undefined) =>
      chooseRoute(routes, (route) => {
        const troubles = troublesFor(route);
        if (!troubles) return false;
        if (known && isForeign(route)) return !this.#mayWait(route.needs, route.head.addedAt, known);
        return canTry(fit(route.needs, abilities, troubles));
      });
    const chosen = among(
      routes.some((route) => route.head && isForeign(route))
        ? await knownHosts(this.#parts.store)
        : undefined,
    );
    // A host that can do it may have come a moment ago.
    return chosen && isForeign(chosen) ? among(await knownHosts(this.#parts.store, 0)) : chosen;
  }

  /**
   * As `passOn`, for a job that has not begun. It may need more than its route said, and one that was added before its
   * roots were known is placed now.
   */
  async vet(lease: Lease, troubles: Troubles): Promise<boolean> {
    if (fit(lease.needs, this.abilities, troubles).verdict === "yes") return false;
    return this.#reroute(lease, {}, await knownHosts(this.#parts.store), troubles);
  }

  /** Puts a job back with what this host has found that it needs. False if it should fail here instead. */
  async passOn(lease: Lease, discovery: Discovery): Promise<boolean> {
    const known = await lease.persistently(() => knownHosts(this.#parts.store, 0));
    return this.#reroute(lease, discovery, known, { ...this.#parts.health.troubles, features: {} });
  }

  async #reroute(
    lease: Lease,
    discovery: Discovery,
    known: KnownHosts,
    troubles: Troubles,
  ): Promise<boolean> {
    const { abilities } = this;
    const hosts = [...known.hosts, { abilities, troubles }];
    const needs = reviseNeeds(lease.needs, lease.spec, knownRoots(hosts), discovery);
    const reroute = (why: string) => lease.reroute(why, needs, lacksOf(needs, hosts, lease.lacks));
    const here = fit(needs, abilities, troubles);
    if (here.verdict === "later") await reroute(here.why);
    else if (here.verdict === "no" && this.#mayWait(needs, lease.addedAt, known))
      await reroute(`it needs ${here.why}`);
    else return false;
    return true;
  }

  /** The hosts for a job from before a migration, or from before this host's start, may have yet to show themselves. */
  #mayWait(needs: Needs, addedAt: number, { hosts, migratedAt }: KnownHosts): boolean {
    const isEarly =
      addedAt < migratedAt || (this.isStartingUp && addedAt < (this.#joined?.addedAt ?? Infinity));
    return isEarly || hasProspect(needs, hosts);
  }
}
