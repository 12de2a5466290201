import { hostname } from "node:os";
import { basename, join, resolve, sep } from "node:path";
import {
  FleetError,
  inputsOf,
  isUrl,
  type JobRequest,
  locationProblem,
  type OutputsRequest,
  parseLocation,
  pathWithin,
  type Root,
  unsign,
  type WorkerInfo,
} from "@ffleet/job";
import { expandHome } from "@ffleet/settings";
import { isInside, resolveLinks, showRoot, urlOf } from "@ffleet/storage";
import { usageError } from "../exit.ts";

export type BatchRequest = JobRequest<string> | OutputsRequest;

/** A command-line argument as a job's location. */
export function toLocation(argument: string): string {
  // A shell variable that is not set would otherwise mean the whole current folder.
  if (argument === "") throw usageError('expected a path, got ""');
  if (parseLocation(argument).root === undefined) return resolve(expandHome(argument));
  // Here, before any message quotes a URL that may be signed.
  const problem = /^(s3|https?):/i.test(argument) && locationProblem(unsign(argument));
  if (problem) throw usageError(problem);
  return argument;
}

export function joinLocation(folder: string, relative: string): string {
  if (parseLocation(folder).root === undefined) return join(folder, relative);
  return `${folder}${folder.endsWith("/") ? "" : "/"}${relative.split(sep).join("/")}`;
}

/** A file's own name, which an https URL holds escaped. */
export function nameOf(location: string): string {
  if (!location.startsWith("https:")) return basename(location);
  return basename(pathWithin(location, new URL(location).origin) ?? location);
}

/** A location's path on this machine, if `roots` tell. */
export function localPath(location: string, roots: Root[]): string | undefined {
  const { root: name, path } = parseLocation(location);
  if (name === undefined) return path;
  const root = roots.find((root) => root.name === name);
  return root && !isUrl(root.path) ? join(root.path, path) : undefined;
}

/** The workers' roots that mean the same on this machine: its own workers' folders, and any URL. */
export function rootsSeenFromHere(workers: WorkerInfo[]): Root[] {
  return workers.flatMap(({ host, roots }) => roots.filter(({ path }) => host === hostname() || isUrl(path)));
}

/** For a location that is a URL or names its root. */
function holds(root: Root, location: string): boolean {
  if (isUrl(root.path)) {
    const url = urlOf(location, [root]);
    return url !== undefined && pathWithin(url, root.path) !== undefined;
  }
  const { root: name, path } = parseLocation(location);
  return root.name === name && isInside(join(root.path, path), root.path);
}

/** All that these requests read and write. */
export function locationsOf(requests: BatchRequest[]): string[] {
  return requests.flatMap((request) => {
    const outputs = "outputs" in request ? Object.values(request.outputs) : [request];
    const named = outputs.flatMap(({ preset, options = {} }) =>
      inputsOf({ preset, options, edit: request.edit }),
    );
    const read = [request.input, ...named.map(({ location }) => location)];
    return [...read.map((location) => unsign(location)), ...outputs.flatMap(({ output }) => output ?? [])];
  });
}

/** Roots for a worker in this process, which may read what it is given. A store that no job names is left out. */
export function rootsFor(locations: string[], known: Root[]): Root[] {
  const readsWeb = locations.some((at) => urlOf(at, known)?.startsWith("https:"));
  function isWanted(root: Root): boolean {
    if (!isUrl(root.path)) return root.name !== undefined;
    // A web server may redirect to any of the others.
    return root.path.startsWith("https:") ? readsWeb : locations.some((at) => holds(root, at));
  }
  const wanted = known.filter(isWanted);
  const sites = locations
    .filter((at) => isUrl(at) && !wanted.some((root) => holds(root, at)))
    .map((url) => url.split("/", 3).join("/"));
  return [...wanted, ...[...new Set(sites)].map((path) => ({ path })), { path: "/" }];
}

/** Refuses a location for which no worker has a root. The worker has the last word, as only it sees its links. */
export async function assertWithinRoots(locations: string[], roots: Root[]): Promise<void> {
  const folders = roots.map(({ path }) => path).filter((path) => !isUrl(path));
  folders.push(...(await Promise.all(folders.map(resolveLinks))));
  const isCovered = (path: string) => folders.some((folder) => isInside(path, folder));
  for (const location of locations) {
    const { root: name, path } = parseLocation(location);
    if (name === undefined) {
      if (isCovered(path) || isCovered(await resolveLinks(path))) continue;
    } else if (roots.some((root) => holds(root, location))) continue;
    const known = [...new Set(roots.map(showRoot))].join(", ");
    throw new FleetError(
      "OUTSIDE_ROOTS",
      `no live worker has a root for ${location}, and none had one in the last day. Workers use only files inside their roots (${known}): move the file there, or start a worker with --root`,
    );
  }
}
