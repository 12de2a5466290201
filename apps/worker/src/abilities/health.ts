import { access, constants } from "node:fs/promises";
import { isUrl, type JobSpec, locationsRead, locationsWritten } from "@ffleet/job";
import {
  coarse,
  type Discovery,
  type HostRoot,
  type Needs,
  rootHolding,
  type Troubles,
} from "@ffleet/routing";
import { mountPointOf, shared } from "@ffleet/storage";
import type { Host } from "../host.ts";
import { measureDisk } from "./disks.ts";
import { RootHealth } from "./root-health.ts";

const whyUnusable = shared((tool) =>
  access(tool, constants.X_OK).catch(() => `${tool} is gone, or is no longer executable`),
);

/** Trouble that is the host's or its storage's, not the job's. The job waits, and spends no attempt. */
export class Outage extends Error {
  readonly discovery: Discovery;

  constructor(problem: string, discovery: Discovery = {}) {
    super(problem);
    this.discovery = discovery;
  }
}

/** Watches this host's roots, disks and tools. What fails takes away only the ability that rests on it. */
export class Health {
  readonly #host: Host;
  readonly #roots: RootHealth[];
  /** The disks that were too full for a job, until they have room for the largest such job. */
  readonly #fullDisks = new Map<string, Troubles["disks"][string] & { wantedBytes: number }>();
  #lostTool: string | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#roots = host.storage.watches.map((watch) => new RootHealth(watch, host));
  }

  get roots(): HostRoot[] {
    return this.#roots.map(({ root }) => root);
  }

  get troubles(): Omit<Troubles, "features"> {
    const roots = this.#roots.flatMap(({ root, trouble }) => (trouble ? [[root.path, trouble]] : []));
    return { roots: Object.fromEntries(roots), disks: Object.fromEntries(this.#fullDisks) };
  }

  /** Why the host can do no job at all, if it cannot. */
  get problem(): string | undefined {
    return (
      this.#lostTool ??
      (this.#roots.every(({ trouble }) => trouble) ? this.#roots[0]?.trouble?.problem : undefined)
    );
  }

  async runOnce(): Promise<void> {
    // Not awaited, as its disk may hang.
    void this.#host.storage.remote?.cache.trim();
    await Promise.all([
      this.#checkTools(),
      this.#measureFullDisks(),
      ...this.#roots.map((root) => root.check()),
    ]);
  }

  /** Whether the root that holds a location can be used now. */
  async canReach(location: string): Promise<boolean> {
    const root = this.#holding(location);
    if (!root?.fault) await root?.check();
    return !root?.fault;
  }

  /** Set once one of a job's roots has been silent for so long that the job should go elsewhere. */
  hangOf(spec: JobSpec): Outage | undefined {
    const problem = this.#rootsOf(spec).find(({ hangs }) => hangs)?.fault;
    return problem === undefined ? undefined : new Outage(problem);
  }

  /** Looks now for a tool, or one of a job's roots, that is gone. It trusts no earlier look. */
  findOutage(spec: JobSpec): Promise<Outage | undefined> {
    return this.#outageAmong(this.#rootsOf(spec), (root) => root.checkAfresh());
  }

  /** Throws an `Outage` rather than have a job write to a full disk, or into the folder beneath an unmounted root. */
  async assertWritable({ spec, needs }: { spec: JobSpec; needs: Needs }, folder: string): Promise<void> {
    // A link may lead from one root into another.
    const roots = [...this.#rootsOf(spec), this.#holding(folder) ?? []].flat();
    const outage = await this.#outageAmong(roots, (root) => root.check());
    if (outage) throw outage;
    const wantedBytes = Math.max(0, ...Object.values(needs.space));
    const { spareBytes } = await measureDisk(folder, this.#host);
    if (spareBytes < wantedBytes) throw await this.noteFullDisk(folder, wantedBytes);
  }

  /** Has this host take no job like this one until the disk has room for it. Returns the job's outage. */
  async noteFullDisk(folder: string, neededBytes: number, problem?: string): Promise<Outage> {
    const disk = await mountPointOf(folder);
    const room = await measureDisk(disk, this.#host);
    const wantedBytes = Math.max(coarse(neededBytes), this.#fullDisks.get(disk)?.wantedBytes ?? 0);
    this.#fullDisks.set(disk, { ...room, wantedBytes });
    return new Outage(problem ?? room.problem, { space: { [disk]: neededBytes } });
  }

  #holding(location: string): RootHealth | undefined {
    const path = rootHolding(location, this.roots)?.path;
    return this.#roots.find(({ root }) => root.path === path);
  }

  /** A path that is in no root by its spelling may lead into any of the folders. */
  #rootsOf(spec: JobSpec): RootHealth[] {
    const folders = this.#roots.filter(({ root }) => !isUrl(root.path));
    const locations = [...locationsRead(spec), ...locationsWritten(spec)];
    return [
      ...new Set(
        locations.flatMap((place) => this.#holding(place) ?? (place.includes("://") ? [] : folders)),
      ),
    ];
  }

  async #outageAmong(
    roots: RootHealth[],
    check: (root: RootHealth) => Promise<void>,
  ): Promise<Outage | undefined> {
    await Promise.all([this.#checkTools(), ...roots.map(check)]);
    const problem = this.#lostTool ?? roots.find(({ fault }) => fault)?.fault;
    return problem === undefined ? undefined : new Outage(problem);
  }

  async #checkTools(): Promise<void> {
    const { ffmpeg, ffprobe } = this.#host.installation;
    const problems = await Promise.all([ffmpeg, ffprobe].map(whyUnusable));
    this.#lostTool = problems.find((problem) => problem !== undefined);
  }

  async #measureFullDisks(): Promise<void> {
    for (const [disk, { wantedBytes }] of this.#fullDisks) {
      if (this.#holding(disk)?.fault) continue;
      const room = await measureDisk(disk, this.#host).catch(() => undefined);
      if (room && room.spareBytes < wantedBytes) this.#fullDisks.set(disk, { ...room, wantedBytes });
      else this.#fullDisks.delete(disk);
    }
  }
}
