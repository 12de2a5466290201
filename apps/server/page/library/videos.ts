import type { LibraryItem } from "@ffleet/library";
import type { Page } from "@ffleet/sdk";
import { ask, Outage } from "../requests.ts";
import { allResumePoints, resumePointIn } from "./resume-points.ts";

/** How often the page asks again for what it shows. */
export const refreshMs = 2000;

const mostToCarryOn = 5;

/** The video with this id, or the one that has its contents since it was renamed. */
export async function findVideo(id: string): Promise<LibraryItem> {
  try {
    return await ask<LibraryItem>(`/v1/library/${encodeURIComponent(id)}`);
  } catch (error) {
    const fingerprint = allResumePoints().find((point) => point.id === id)?.fingerprint;
    if (error instanceof Outage || !fingerprint) throw error;
    const [renamed] = (await ask<Page<LibraryItem>>(`/v1/library?fingerprint=${fingerprint}`)).items;
    if (!renamed) throw error;
    return renamed;
  }
}

export async function nextVideo({ id }: LibraryItem): Promise<LibraryItem | undefined> {
  return (await ask<Page<LibraryItem>>(`/v1/library/${id}/next`)).items[0];
}

/** The videos that were left before their end, and what follows the last one that was watched of each series. */
export async function toCarryOn(): Promise<LibraryItem[]> {
  const all = allResumePoints();
  const begun = all.filter(({ seconds, isWatched }) => seconds > 0 && !isWatched);
  const latest = new Map(all.toReversed().map((point) => [point.series, point]));
  const ended = all.filter((point) => point.series && point.isWatched && latest.get(point.series) === point);
  const asked = [...begun.slice(0, mostToCarryOn), ...ended.slice(0, mostToCarryOn)].sort(
    (a, b) => b.at - a.at,
  );
  const found = await Promise.all(
    asked.map(({ id, isWatched }) =>
      findVideo(id)
        .then((video) => (isWatched ? nextVideo(video) : video))
        .catch(() => undefined),
    ),
  );
  const unwatched = found.flatMap((video) => (video && !resumePointIn(video)?.isWatched ? video : []));
  return [...new Map(unwatched.map((video) => [video.id, video])).values()].slice(0, mostToCarryOn);
}
