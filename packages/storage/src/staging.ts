import { existsSync, readlinkSync } from "node:fs";
import { mkdir, readdir, rm, rmdir } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { isAlive } from "@ffleet/host";
import { FleetError } from "@ffleet/job";
import { bytesIn, sha256 } from "./contents.ts";
import { hiddenFolder, resolveFolder } from "./paths.ts";
import { shared } from "./shared-calls.ts";

/** Whose staging folder it is. */
export interface Holder {
  /** The same for every lease of one piece of work. */
  work: string;
  /** Rises with each lease. */
  lease: number;
  /** Its queue ends with its process, so nothing will remember the folder after a crash. */
  isTransient: boolean;
}

const namespaceLink = "/proc/self/ns/pid";

/** Tells apart the places within which a process id means one process. */
const machine = sha256(`${hostname()} ${existsSync(namespaceLink) && readlinkSync(namespaceLink)}`).slice(
  0,
  12,
);

export function stagingName({ work, lease, isTransient }: Holder): string {
  return [work, lease, ...(isTransient ? [machine, process.pid] : [])].join(".");
}

/** The job whose work, or whose task's, a staging folder holds. */
function jobOf(name: string): string | undefined {
  return /^[^-_.]+/.exec(name)?.[0];
}

/** Whether a transient process on this machine left it when it died. */
export function isOrphan(name: string): boolean {
  const [, , place, pid] = name.split(".");
  return place === machine && Number(pid) !== process.pid && !isAlive(Number(pid));
}

/** Whether it is of an earlier lease of the holder's work, or an orphan. */
export function isStale(name: string, holder: Holder): boolean {
  const [work, lease] = name.split(".");
  return (work === holder.work && Number(lease) < holder.lease) || isOrphan(name);
}

/** The folder that holds the staging folders for `output` and its neighbours. */
async function stagingArea(output: string): Promise<string> {
  const area = join(dirname(output), hiddenFolder, "staging");
  if ((await resolveFolder(area)) === area) return area;
  throw new FleetError(
    "OUTSIDE_ROOTS",
    `${area} leads through a symlink, and ffleet writes its temporary files only to a real folder`,
  );
}

export async function stagingPath(output: string, name: string): Promise<string> {
  return join(await stagingArea(output), name);
}

/** As `stagingPath`, for a path or a location in a root. It looks at nothing. */
export function stagingLocation(output: string, name: string): string {
  return `${output.slice(0, -basename(output).length)}${hiddenFolder}/staging/${name}`;
}

const listArea = shared((area) => readdir(area).catch(() => []));

export async function listStaging(output: string): Promise<string[]> {
  return listArea(await stagingArea(output));
}

/** The bytes that a job and its tasks have staged beside an output. */
export async function stagedBytes(output: string, name: string): Promise<number> {
  const own = (await listStaging(output)).filter((other) => jobOf(other) === jobOf(name));
  const sizes = await Promise.all(own.map(async (folder) => bytesIn(await stagingPath(output, folder))));
  return sizes.reduce((sum, bytes) => sum + bytes, 0);
}

export async function makeStaging(output: string, name: string): Promise<string> {
  const folder = await stagingPath(output, name);
  await mkdir(folder, { recursive: true });
  return folder;
}

export async function removeStaging(output: string, name: string): Promise<void> {
  const folder = await stagingPath(output, name);
  // Most are empty by now. Into any other, a killed ffmpeg may add one last file.
  await rmdir(folder).catch(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
}

/**
 * Removes the staging of this work's earlier leases, which also fences their holders: a frozen worker that wakes
 * has nothing left to publish. Removes too what transient processes on this machine left when they died.
 */
export async function clearStaleStaging(output: string, holder: Holder): Promise<void> {
  for (const name of await listStaging(output)) {
    if (isStale(name, holder)) await removeStaging(output, name);
  }
}
