import { join } from "node:path";
import { hasEnded, ignoring } from "@ffleet/job";
import { latestWarnings } from "@ffleet/storage";
import { hasOutput } from "../catalog/conversion.ts";
import type { Entry } from "../catalog/entry.ts";
import { type LibraryContext, statIfThere } from "../context.ts";
import { jobsOf } from "../queueing/reconcile.ts";
import { awayMessage, isPlainFile } from "../serving.ts";
import type { LibraryItem } from "../types.ts";
import { episodeTitle, type Row } from "./rows.ts";

async function jobOf(context: LibraryContext, { id }: Entry) {
  // What is converted can be listed and played while the fleet is away.
  const jobs = (await jobsOf(context, [id]).catch(ignoring("REDIS_UNREACHABLE"))) ?? [];
  return jobs.findLast((job) => !hasEnded(job)) ?? jobs.findLast(({ state }) => state === "failed");
}

export async function toItem(context: LibraryContext, { entry, name, detail }: Row): Promise<LibraryItem> {
  const { id, source: path, fingerprint, knownAs, verdict, output = "" } = entry;
  const item = {
    id,
    path,
    ...name,
    episodeTitle: episodeTitle(entry),
    detail,
    fingerprint: knownAs ?? fingerprint,
    durationSeconds: verdict.seconds,
  };
  if (verdict.need === "impossible")
    return { ...item, status: "broken", problem: { code: verdict.code, message: verdict.reason } };
  if (await hasOutput(context, entry)) {
    const mp4 = join(context.out, output);
    const warnings = await latestWarnings(mp4, (await statIfThere(mp4))?.size ?? 0);
    return { ...item, status: "converted", ...(warnings.length > 0 && { warnings }) };
  }
  const away = (await isPlainFile(path))
    ? undefined
    : ({ code: "INPUT_NOT_FOUND", message: awayMessage } as const);
  if (verdict.need === "nothing") return { ...item, status: "playable", problem: away };
  const found = await jobOf(context, entry);
  if (!found) return { ...item, status: verdict.need, problem: away };
  const { state, priority, progress, waitingReason, error } = found;
  const problem = away ?? (error && { code: error.code, message: error.message });
  return {
    ...item,
    status: verdict.need,
    problem,
    job: { id: found.id, state, priority, progress, waitingReason, error },
  };
}
