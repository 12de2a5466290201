import { hasEnded } from "@ffleet/job";
import type { Job } from "@ffleet/sdk";
import pMap from "p-map";
import { hasOutput } from "../catalog/conversion.ts";
import type { Entry } from "../catalog/entry.ts";
import type { LibraryContext } from "../context.ts";
import { currentAudience } from "../viewers.ts";
import { dueJobs, type FileState } from "./due-jobs.ts";
import { usersChoices } from "./given-tiers.ts";
import { lineUp } from "./line-up.ts";
import { fileGroup, fileOf, keyOf, keyPrefix, seriesGroup } from "./requests.ts";
import { isWatched, tierOf } from "./tiers.ts";

const concurrency = 16;

/** `jobs` must have been read first: a job publishes before it ends, so no finished job is then missed. */
export async function fileStateOf(context: LibraryContext, entry: Entry, jobs: Job[]): Promise<FileState> {
  const [prefix, key] = [keyPrefix(context, entry), keyOf(context, entry)];
  const own = jobs.filter((job) => job.key === key);
  return {
    entry,
    hasOutput: await hasOutput(context, entry),
    job: own.find((job) => !hasEnded(job)) ?? own.at(-1),
    played: jobs.filter((job) => job.key?.startsWith(prefix) && job.key !== key && !hasEnded(job)),
  };
}

/**
 * Brings the fleet's jobs for some files into line with the disk and the viewers. It works from what is, not from
 * what happened, so any process may run it at any time, and it makes up for whatever a crash left undone.
 */
export async function reconcile(
  context: LibraryContext,
  jobs: Job[],
  files: Iterable<string> = [],
  known: Entry[] = [],
) {
  const byFile = new Map<string, Job[]>(Array.from(files, (id) => [id, []]));
  for (const job of jobs) byFile.set(fileOf(job), [...(byFile.get(fileOf(job)) ?? []), job]);
  const entries = new Map(known.map((entry) => [entry.id, entry]));
  const read = await pMap(
    byFile,
    async ([id, own]) => {
      // Another process may have seen a later version of the file, whose jobs must not be taken for stale.
      const isBusy = own.some((job) => !hasEnded(job));
      const entry = (isBusy ? undefined : entries.get(id)) ?? (await context.catalog.entries.read(id));
      return entry ? [await fileStateOf(context, entry, own)] : [];
    },
    { concurrency },
  );
  const states = read.flat();
  const audience = await currentAudience(context);
  const due = states.flatMap((one) => dueJobs(one, isWatched(one.entry, audience)));

  const kept = new Set(due.map(({ job }) => job?.id));
  const useless = jobs.filter((job) => !hasEnded(job) && !kept.has(job.id));
  await pMap(useless, ({ id }) => context.fleet.job(id).cancel(), { concurrency });

  const choiceOf = await usersChoices(context, jobs);
  const placed = await pMap(
    due,
    async (one) => {
      const chosen = one.job && (await choiceOf(one.job));
      return { ...one, chosen, priority: tierOf(one, chosen, audience) };
    },
    { concurrency },
  );
  return { states, added: await lineUp(context, placed) };
}

/** The jobs of some files, by their ids, and of whole series. */
export async function jobsOf(
  context: LibraryContext,
  files: string[],
  series: string[] = [],
): Promise<Job[]> {
  const groups = [
    ...files.map((id) => fileGroup(context, id)),
    ...series.map((key) => seriesGroup(context, key)),
  ];
  const lists = await Promise.all([...new Set(groups)].map(async (group) => context.fleet.jobs({ group })));
  return [...new Map(lists.flat().map((job) => [job.id, job])).values()];
}

export async function reconcileFiles(context: LibraryContext, files: string[], series: string[] = []) {
  return reconcile(context, await jobsOf(context, files, series), files);
}
