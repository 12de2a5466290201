import { outranks, type Priority, priorities, type WorkerInfo } from "@ffleet/job";
import { type JobLease, type Lease, type Leaser, readRoutes, type TaskLease } from "@ffleet/queue";
import type { OpenRoute, Route, Troubles } from "@ffleet/routing";
import { allocate, nextLease, type Room, roomOf, type Snapshot } from "@ffleet/scheduler";
import type { WorkerContext } from "../context.ts";
import type { LeaseMore, Occupy } from "../pipeline/occupy.ts";
import { Backlog } from "../slots/backlog.ts";
import { batchShare, GatheringTurns, maxClips } from "../slots/batches.ts";
import { admit, claimCores, needsAdmission } from "../slots/claims.ts";
import { applyRequests } from "../slots/requests.ts";
import { Displaced, Slot } from "../slots/slot.ts";
import { Slots } from "../slots/slots.ts";
import type { Presence } from "./presence.ts";
import { QueueWatcher } from "./queue-watcher.ts";

/** How soon to look again while holding back for a peer. */
const holdBackMs = 25;

interface Parts {
  leaser: Leaser;
  presence: Presence;
  occupy: Occupy;
  /** Has `runOnce` run again at once. */
  runAgain: () => void;
}

/** The lease loop: looks at the queue, asks the router and the scheduler, and does as they say. */
export class Dispatcher {
  readonly slots: Slots;
  readonly #context: WorkerContext;
  readonly #parts: Parts;
  readonly #queueWatcher: QueueWatcher;
  readonly #turns = new GatheringTurns();
  /** Where this host would lease next, since when it has seen that job there, and the room of peers for it. */
  #next: { route: OpenRoute; since: number; peerRoom: Room } | undefined;
  #isStopping = false;

  constructor(context: WorkerContext, parts: Parts) {
    this.slots = new Slots(context.host.budget.maxRunning);
    this.#context = context;
    this.#parts = parts;
    this.#queueWatcher = new QueueWatcher(context, parts.presence.instance);
  }

  get isDraining(): boolean {
    return this.#queueWatcher.snapshot.isDraining;
  }

  readonly wake = (): void => {
    this.#queueWatcher.distrust();
    this.#parts.runAgain();
  };

  async runOnce(): Promise<number | undefined> {
    const { store } = this.#context;
    try {
      if (store.isConnected && !(await this.#hasNothingToDo())) await this.#leaseWhatFits();
    } finally {
      // Running jobs need their cores whether or not Redis answers.
      await this.#allocate();
    }
    const hasSpareCore = !this.#next && roomOf(this.#snapshot()) === "idle";
    for (const slot of this.slots.all) slot.hasSpareCore = hasSpareCore;
    if (!store.isConnected) return undefined;
    await this.#advertise();
    return nextLease({ ...this.#snapshot(), peerRoom: "none" }) ? holdBackMs : undefined;
  }

  /** A host without room can ignore news of work, because it reads the queue anyway when it gains room. */
  hasRoomFor(priority: Priority): boolean {
    return nextLease({ ...this.#snapshot(), waiting: { [priority]: Infinity } }) !== undefined;
  }

  /** Takes no more jobs. */
  stopLeasing(): void {
    this.#isStopping = true;
    this.wake();
  }

  async #hasNothingToDo(): Promise<boolean> {
    return this.slots.all.length === 0 && !this.#next && this.#queueWatcher.isCurrent();
  }

  /** Jobs that need no ffmpeg can end as fast as they are leased, so a round is bounded and asks for another. */
  async #leaseWhatFits(): Promise<void> {
    await this.#parts.leaser.returnUnanswered();
    for (let taken = 0; taken <= this.#context.host.budget.maxRunning; taken++) {
      await this.#look();
      if (!this.#next || !nextLease(this.#snapshot())) return;
      const { route, peerRoom } = this.#next;
      const lease = await this.#lease(route);
      if (!lease) continue;
      const slot = new Slot(lease, this.#context.host).on("change", this.wake);
      const more = this.#moreFor(slot, route, peerRoom);
      this.slots.add(slot, this.#parts.occupy(slot, lease, this.#context, more), this.wake);
      if (!slot.isUrgent) continue;
      // Where it displaces its tenant's own work, that should be what makes room on this host too.
      if (lease.isCapped) await this.#look();
      await this.#allocate();
    }
    this.wake();
  }

  async #lease(route: Route, batch?: Lease[]): Promise<JobLease | TaskLease | undefined> {
    const isUrgent = route.priority === "urgent";
    const lease = await this.#parts.leaser.lease(route, batch, this.#backlog(isUrgent).passedOver(route));
    if (!lease) return undefined;
    if (this.#isStopping) return lease.handBack("the worker is stopping").then(() => undefined);
    // If it cannot be vetted now, its attempt will find what is wrong.
    const troubles = this.#troubles(isUrgent, lease.spec.tenant);
    return (await this.#context.router.vet(lease, troubles).catch(() => false)) ? undefined : lease;
  }

  async #look(): Promise<void> {
    const queueWatcher = this.#queueWatcher;
    const held = this.slots.all.flatMap(({ leases }) => leases.map(({ id }) => id));
    await queueWatcher.look(held);
    for (const slot of this.slots.all) {
      applyRequests(slot, { requests: queueWatcher.snapshot.requests, pauses: queueWatcher.pauses }, held);
      // Paused work might never end here.
      if (this.isDraining && slot.isPaused) slot.stop(new Displaced("the worker is draining"), "terminate");
      const { needs } = slot.leases[0];
      slot.hasIdlePeer =
        slot.isSuspended && (await queueWatcher.peerRoom({ needs, priority: slot.priority })) === "idle";
    }

    const route = await this.#chooseRoute(queueWatcher.snapshot.routes);
    const since = route?.head.job === this.#next?.route.head.job ? this.#next?.since : undefined;
    this.#next = route && { route, since: since ?? performance.now(), peerRoom: "none" };
    if (!this.#next || !route || !this.hasRoomFor(route.priority)) return;
    // Peers matter to a host that would have to make room, or that could take a batch of clips.
    if (route.jobs > 1 || roomOf(this.#snapshot()) !== "idle")
      this.#next.peerRoom = await queueWatcher.peerRoom(route);
  }

  async #chooseRoute(seen: Route[]): Promise<OpenRoute | undefined> {
    const [urgent, other] = [this.#backlog(true), this.#backlog(false)];
    const passedOver = seen
      .map((route): [string, string[]] => [
        route.id,
        (route.priority === "urgent" ? urgent : other).passedOver(route),
      ])
      .filter(([, tenants]) => tenants.length > 0);
    const routes =
      passedOver.length > 0 ? await readRoutes(this.#context.store, Object.fromEntries(passedOver)) : seen;
    return this.#context.router.choose(routes, this.#queueWatcher.snapshot.now, ({ priority }) =>
      this.#isOpen(priority) ? this.#troubles(priority === "urgent") : undefined,
    );
  }

  #isOpen(priority: Priority): boolean {
    return this.#state() === "ready" && !this.#queueWatcher.pauses[priority];
  }

  #moreFor(slot: Slot, route: Route, peerRoom: Room): LeaseMore | undefined {
    const share = batchShare(route.jobs, this.slots.contenders, this.#context.host.budget.maxRunning);
    if (share < 2 || (peerRoom === "idle" && share < maxClips)) return undefined;
    return async (count) => {
      if (slot.leases.length >= share) return [];
      if (slot.leases.length === 1) await this.#turns.take(slot);
      // With other kinds of work waiting, a clip joins the batch only in its turn.
      const seen = this.#queueWatcher.snapshot.routes;
      const routes = seen.length > 1 ? await readRoutes(this.#context.store) : seen;
      // The route has no head while the batch keeps its only tenant at its limit.
      const next = (await this.#chooseRoute(routes)) ?? route;
      const isInTurn = next.id === route.id || outranks(route.priority, next.priority);
      if (!isInTurn || !this.#isOpen(route.priority)) return [];
      const isRivalled = routes.some(
        ({ id, priority }) => id !== route.id && !outranks(route.priority, priority),
      );
      const length = isRivalled ? 1 : Math.min(count, share - slot.leases.length);
      const leases = Array.from({ length }, () => this.#lease(route, slot.leases).catch(() => undefined));
      return (await Promise.all(leases)).filter((lease) => lease !== undefined);
    };
  }

  async #allocate(): Promise<void> {
    const slots = new Map(this.slots.all.map((slot) => [slot.id, slot]));
    const snapshot = this.#snapshot();
    const ready = snapshot.slots.filter(({ id }) => !slots.get(id)?.isOpening);
    const actions = allocate({ ...snapshot, slots: ready });
    for (const action of actions) {
      const slot = slots.get(action.slot);
      if (!(slot && "cores" in action && needsAdmission(slot))) continue;
      await admit(slot, action.cores);
      return this.#allocate();
    }
    for (const action of actions) await slots.get(action.slot)?.apply(action);
    const { all, contenders } = this.slots;
    for (const slot of all.filter(({ isOverLimit }) => !isOverLimit))
      void claimCores(slot, contenders.includes(slot) ? slot.view().cores : 0);
  }

  #advertise(): Promise<void> {
    const { pauses, isOutsideHours } = this.#queueWatcher;
    const state = this.#state();
    const paused = priorities.filter((priority) => pauses[priority]);
    const room = state === "ready" ? roomOf(this.#snapshot()) : "none";
    this.#context.events.emit("slots", this.slots.running);
    return this.#parts.presence.update(
      { state, jobs: this.slots.jobs, ...(isOutsideHours && { isOutsideHours }) },
      { abilities: this.#context.router.abilities, troubles: this.#troubles(), paused },
      // News of work goes to idle hosts, so one that is paused for some priority must not count as idle.
      room === "idle" && paused.length > 0 ? "lent" : room,
    );
  }

  #backlog(ofUrgent: boolean): Backlog {
    return new Backlog(this.#context.host, this.slots.all, ofUrgent);
  }

  #troubles(forUrgent = false, tenant?: string): Troubles {
    const { health, isTransient } = this.#context;
    // `ffleet run` waits for nothing: a job meets the trouble, and that ends the run.
    const { roots, disks } = isTransient ? { roots: {}, disks: {} } : health.troubles;
    return {
      roots: { ...this.#backlog(forUrgent).closedRoots(tenant), ...roots },
      disks,
      features: this.slots.busyPresets(forUrgent),
    };
  }

  #snapshot(): Snapshot {
    const next = this.#state() === "ready" ? this.#next : undefined;
    return {
      budget: this.#context.host.budget,
      slots: this.slots.contenders.map((slot) => slot.view()),
      waiting: next ? { [next.route.priority]: (performance.now() - next.since) / 1000 } : {},
      peerRoom: next?.peerRoom ?? "none",
      isOutsideHours: this.#queueWatcher.isOutsideHours,
    };
  }

  #state(): WorkerInfo["state"] {
    if (this.#isStopping) return "stopping";
    if (this.isDraining) return "draining";
    if (this.#context.health.problem) return "sick";
    return priorities.every((priority) => this.#queueWatcher.snapshot.pauses[priority]) ? "paused" : "ready";
  }
}
