import type { LibraryItem, Series } from "@ffleet/library";
import type { Page } from "@ffleet/sdk";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { useLive } from "../live.ts";
import { ask } from "../requests.ts";
import { queryOf } from "../text.ts";
import { type Address, hrefOf } from "./address.ts";
import { SeriesCard, VideoCard } from "./cards.tsx";
import { refreshMs, toCarryOn } from "./videos.ts";
import { viewer } from "./viewer.ts";

const pageSize = 60;

/** A search looks through the whole library, whatever is open. */
async function load({ series = "", search = "", from = "0" }: Address) {
  const isHome = !series && !search.trim();
  const filter = search.trim() ? { search } : series ? { series } : { kind: "movie" };
  const query = queryOf({ ...filter, broken: "true", cursor: from, limit: String(pageSize) });
  const [videos, allSeries, begun] = await Promise.all([
    ask<Page<LibraryItem>>(`/v1/library?${query}`),
    ask<Page<Series>>(`/v1/library/series?search=${encodeURIComponent(search)}`),
    isHome && from === "0" ? toCarryOn() : [],
  ]);
  const opened = search.trim() ? undefined : allSeries.items.find((one) => one.series === series);
  return { isHome, videos, opened, begun, series: opened || from !== "0" ? [] : allSeries.items };
}

function Shelf({ title, children }: { title: string; children: ComponentChildren[] }) {
  if (children.length === 0) return null;
  return (
    <section class="shelf" aria-label={title}>
      <h2>{title}</h2>
      <ul>{children}</ul>
    </section>
  );
}

function Empty() {
  return (
    <section class="welcome">
      <h2>The library is empty</h2>
      <p>
        Scan a folder of videos into the folder that this server was given as its library. They appear here by
        themselves.
      </p>
      <pre>ffleet library scan VIDEOS --out LIBRARY</pre>
    </section>
  );
}

export function Browse({ address }: { address: Address }) {
  const { data, error } = useLive(hrefOf({ ...address, watch: undefined }), refreshMs, () => load(address));
  useEffect(() => {
    // The list says so if the series has gone or the server is away.
    if (address.series) ask("/v1/library/open", { series: address.series, viewer }).catch(() => {});
  }, [address.series]);

  const alert = error && <p role="alert">{error.message}</p>;
  if (!data) return <>{alert}</>;
  const { isHome, videos, opened, begun, series } = data;
  const from = Number(address.from ?? 0);
  const card = (item: LibraryItem) => <VideoCard key={item.id} item={item} address={address} />;
  const isEmpty = videos.items.length + series.length === 0;
  return (
    <>
      {alert}
      {!isHome && (
        <a class="back" href={hrefOf({ watch: address.watch })}>
          ← All videos
        </a>
      )}
      <Shelf title="Carry on watching">{begun.filter(({ id }) => id !== address.watch).map(card)}</Shelf>
      <Shelf title="Series">
        {series.map((one) => (
          <SeriesCard key={one.series} series={one} address={address} />
        ))}
      </Shelf>
      <Shelf title={opened?.title ?? (isHome ? "Movies" : "Videos")}>{videos.items.map(card)}</Shelf>
      {isEmpty && (isHome ? <Empty /> : <p class="detail">Nothing in the library matches that.</p>)}
      <p class="paging">
        {from > 0 && (
          <a href={hrefOf({ ...address, from: String(Math.max(0, from - pageSize)) })}>← Previous</a>
        )}
        {videos.nextCursor && <a href={hrefOf({ ...address, from: videos.nextCursor })}>More →</a>}
      </p>
    </>
  );
}
