import { isUrl, type Root } from "@ffleet/job";
import { type Store, survey } from "@ffleet/queue";
import type { Settings } from "@ffleet/settings";
import { MarkerFiles, type MarkerQuestion, openRemote, type RootReport, showRoot } from "@ffleet/storage";
import bytes from "bytes";
import { error, type Finding, ok, warning } from "./finding.ts";

const timeoutMs = 8000;

type Reports = Map<string, RootReport[]>;

function checkRoot(report: RootReport, where: string, minFree: number): Finding {
  const { problem, freeBytes = 0 } = report;
  const root = `${showRoot(report)} on ${where}`;
  if (report.isReadOnly) return ok("root", `${root} is reachable, and is read-only`);
  if (problem) {
    return /^(EROFS|EACCES|EPERM)|AccessDenied/.test(problem)
      ? warning(
          "root",
          `${root} is not writable: ${problem}`,
          "let the worker's user write there, unless it holds only inputs",
        )
      : error(
          "root",
          `${root} cannot be used: ${problem}`,
          isUrl(report.path)
            ? "correct FFLEET_ROOTS, FFLEET_S3_ENDPOINT or the AWS credentials"
            : "mount or make that folder, or correct FFLEET_ROOTS",
        );
  }
  const free = `${bytes(freeBytes)} free${isUrl(report.path) ? " in FFLEET_SCRATCH" : ""}`;
  return freeBytes < minFree
    ? error("root", `${root} has only ${free}`, `make room, or lower FFLEET_MIN_FREE (${bytes(minFree)})`)
    : ok("root", `${root} is writable, with ${free}`);
}

/** Whether the workers that have a root find there the marker file that one of them left. */
function checkShared(root: Root, reports: Reports): Finding | undefined {
  const label = root.name ? `${root.name}://` : root.path;
  const isSame = (other: Root) => (root.name ? other.name === root.name : other.path === root.path);
  const views = [...reports].flatMap(([worker, roots]) =>
    roots.filter(isSame).map((view) => ({ ...view, worker })),
  );
  if (views.length < 2) return undefined;
  if (views.every(({ isReadOnly, path }) => isReadOnly && path === root.path))
    return ok("storage", `${label} is the same web server on every worker that has it`);
  const marker = views.find(({ mark }) => mark);
  if (!marker?.mark)
    return warning(
      "storage",
      `${label} cannot be compared, as no worker can write there`,
      "compare the mounts by hand",
    );
  const { mark } = marker;
  const blind = views.filter(({ seen }) => !seen.includes(mark)).map(({ worker }) => worker);
  if (blind.length === 0)
    return ok("storage", `${label} is the same storage on ${views.map(({ worker }) => worker).join(", ")}`);
  return error(
    "storage",
    `${label} on ${blind.join(", ")} is other storage than on ${marker.worker}`,
    "mount the same share on every host",
  );
}

/** The roots in this machine's settings. */
export async function checkOwnRoots(settings: Settings): Promise<Finding[]> {
  const markerFiles = new MarkerFiles(settings.FFLEET_ROOTS, await openRemote(settings));
  const reports = await markerFiles.answer({ lookFor: [] }).finally(() => markerFiles.clear());
  return reports.map((report) => checkRoot(report, "this machine", settings.FFLEET_MIN_FREE));
}

/** Has each worker leave a marker file in its roots, look for the others', and clear up. */
export async function checkWorkersRoots(
  store: Store,
  workers: string[],
  minFree: number,
): Promise<Finding[]> {
  const ask = (question: MarkerQuestion, whom: Iterable<string>) =>
    survey<RootReport[]>(store, question, [...whom], timeoutMs);
  const marked = await ask({ lookFor: [] }, workers);
  const lookFor = [...new Set([...marked.values()].flat().flatMap(({ mark }) => mark ?? []))];
  const looked = await ask({ lookFor }, marked.keys());
  await ask({ clear: true }, looked.keys());

  const reports: Reports = new Map(
    workers.flatMap((name) => (marked.has(name) && looked.has(name) ? [[name, looked.get(name) ?? []]] : [])),
  );
  const roots = new Map([...reports.values()].flat().map((root) => [root.name ?? root.path, root]));
  return [
    ...workers
      .filter((name) => !reports.has(name))
      .map((name) =>
        warning(
          "storage",
          `${name} did not answer`,
          "look for a hung mount there, and let its Redis user subscribe to channels",
        ),
      ),
    ...[...reports].flatMap(([worker, list]) => list.map((report) => checkRoot(report, worker, minFree))),
    ...[...roots.values()].flatMap((root) => checkShared(root, reports) ?? []),
  ];
}
