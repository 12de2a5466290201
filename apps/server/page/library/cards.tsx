import type { LibraryItem, Series } from "@ffleet/library";
import { count, dotted } from "../text.ts";
import { type Address, hrefOf } from "./address.ts";
import { Poster } from "./poster.tsx";
import { resumePointIn } from "./resume-points.ts";
import { causeOf, episodeOf, lengthOf, readinessOf, titleOf } from "./words.ts";

export function VideoCard({ item, address }: { item: LibraryItem; address: Address }) {
  const { id, durationSeconds, problem, warnings } = item;
  const detail = dotted(item.episodeTitle, item.detail);
  const point = resumePointIn(item);
  const { text, tone } = readinessOf(item);
  const isInSeries = address.series === item.series && !address.search;
  const name = (isInSeries && (episodeOf(item) || item.path.split(/[/\\]/).at(-1))) || titleOf(item);
  return (
    <li>
      <a class="video-card" href={hrefOf({ ...address, watch: id })} aria-current={id === address.watch}>
        <Poster
          id={item.status === "broken" ? undefined : id}
          seen={(point?.seconds ?? 0) / (durationSeconds ?? Infinity)}
        />
        <strong>{name}</strong>
        {detail && <span class="detail">{detail}</span>}
        <span class="facts">
          {durationSeconds !== undefined && <span>{lengthOf(durationSeconds)}</span>}
          <span class={tone}>{text}</span>
          {point?.isWatched && <span>✓ Watched</span>}
          {warnings && <span>{count(warnings.length, "note")}</span>}
        </span>
        {problem && <span class="detail">{causeOf(problem)}</span>}
      </a>
    </li>
  );
}

export function SeriesCard({ series, address }: { series: Series; address: Address }) {
  return (
    <li>
      <a class="video-card" href={hrefOf({ watch: address.watch, series: series.series })}>
        <Poster id={series.first} />
        <strong>{series.title}</strong>
        <span class="facts">{count(series.episodes, "episode")}</span>
      </a>
    </li>
  );
}
