import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { isAlive } from "@ffleet/host";
import { audioEncoders, videoEncoders, type WorkerInfo } from "@ffleet/job";
import { advertise, listHosts, rememberHost, type TimelineEvent, unlist, withdraw } from "@ffleet/queue";
import { type Abilities, namesOf, type Offer } from "@ffleet/routing";
import type { Room } from "@ffleet/scheduler";
import manifest from "../../../../package.json" with { type: "json" };
import type { WorkerContext } from "../context.ts";
import { timelineEvents } from "./timeline-events.ts";

/** Of the hundreds that an ffmpeg has, those that the built-in presets use. */
const ownEncoders = [
  ...Object.values(videoEncoders).map(({ name }) => name),
  ...Object.values(audioEncoders),
];

function summarise(abilities: Abilities): WorkerInfo["abilities"] {
  const encoders = namesOf("encoder", abilities);
  return {
    presets: namesOf("preset", abilities),
    encoders: ownEncoders.filter((name) => encoders.includes(name)),
    memory: abilities.memory,
  };
}

/** Whether it ran on this host and has died. A container that restarts gives its new process the old one's id. */
function isDeadPredecessor({ host, pid, startedAt }: WorkerInfo): boolean {
  return (
    host === hostname() &&
    (pid === process.pid ? Date.parse(startedAt) < performance.timeOrigin : !isAlive(pid))
  );
}

/** What a worker tells the fleet about itself: at once when that changes, and as a heartbeat otherwise. */
export class Presence {
  readonly instance = randomUUID();
  readonly #context: WorkerContext;
  readonly #startedAt = new Date().toISOString();
  /** Those that the fleet has yet to be told of. */
  readonly #failures: Omit<TimelineEvent, "at">[] = [];
  #remembered: { abilities: Abilities; summary: WorkerInfo["abilities"]; at: number } | undefined;
  #last: { json: string; jobs: WorkerInfo["jobs"] } = { json: "", jobs: [] };

  constructor(context: WorkerContext) {
    this.#context = context;
    context.events.on("failure", (id, failure) => this.#failures.push({ id, failure }));
  }

  async update(
    now: Pick<WorkerInfo, "state" | "jobs" | "isOutsideHours">,
    offer: Offer,
    room: Room,
  ): Promise<void> {
    const { host, store, health, trials, hardware, events } = this.#context;
    const { abilities, troubles } = offer;
    const ttlMs = Math.round(Math.min(Math.max(host.settings.FFLEET_LEASE, 2), 15) * 1000);
    if (!this.#remembered) await this.#unlistPredecessors();
    if (this.#remembered?.abilities !== abilities || performance.now() - this.#remembered.at > ttlMs / 3) {
      await rememberHost(store, host.name, abilities, ttlMs);
      this.#remembered = { abilities, summary: summarise(abilities), at: performance.now() };
      this.#last.json = "";
    }

    const { summary } = this.#remembered;
    const { reports } = hardware;
    const proved = reports.flatMap(({ name, isOffered }) => (isOffered ? name : []));
    const info: Omit<WorkerInfo, "paused"> = {
      name: host.name,
      host: hostname(),
      pid: process.pid,
      version: manifest.version,
      ...now,
      problem: health.problem,
      troubles: [
        ...Object.values(troubles.roots).map(({ problem }) => problem),
        ...Object.entries(troubles.disks).map(([disk, { problem }]) => `${disk}: ${problem}`),
        ...[...trials.failures].map(([name, why]) => `preset ${name} failed its trial: ${why}`),
      ],
      cores: host.budget.cores,
      coresInUse: now.jobs.reduce((total, { cores }) => total + cores, 0),
      memory: host.budget.memory,
      roots: host.settings.FFLEET_ROOTS,
      abilities: { ...summary, encoders: [...summary.encoders, ...proved] },
      ...(host.settings.FFLEET_HARDWARE !== "off" && { hardware: reports }),
      ffmpeg: host.installation.version,
      startedAt: this.#startedAt,
    };
    events.emit("presence", info);
    const json = JSON.stringify([info, troubles, offer.paused, room]);
    if (json === this.#last.json && this.#failures.length === 0) return;

    await advertise(store, {
      instance: this.instance,
      info,
      offer,
      room: room === "none" ? undefined : room,
      events: [...timelineEvents(this.#last.jobs, now.jobs), ...this.#failures.splice(0)],
      ttlMs,
    });
    this.#last = { json, jobs: now.jobs };
  }

  /** From now on the fleet remembers this host as one that is away. */
  async withdraw(): Promise<void> {
    const { store, host } = this.#context;
    await withdraw(store, this.instance);
    if (this.#remembered) await rememberHost(store, host.name, this.#remembered.abilities, 0);
  }

  async #unlistPredecessors(): Promise<void> {
    const { store } = this.#context;
    for (const { instance, info } of await listHosts(store))
      if (isDeadPredecessor(info)) await unlist(store, instance);
  }
}
