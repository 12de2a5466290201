import type { LibraryItem } from "@ffleet/library";
import type { Page } from "@ffleet/sdk";
import "media-chrome";
import "media-chrome/menu";
import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "../requests.ts";
import { type Address, hrefOf } from "./address.ts";
import { type PlaybackState, play } from "./playback.ts";
import { useAnswer } from "./use-answer.ts";
import { causeOf, sentence, titleOf } from "./words.ts";

/** The player library's controls, as library.html lays them out. */
function createControls(): HTMLElement {
  const template = document.querySelector<HTMLTemplateElement>("#controls");
  return document.importNode(template?.content.firstElementChild as HTMLElement, true);
}

async function load(id: string) {
  const [item, following] = await Promise.all([
    ask<LibraryItem>(`/v1/library/${id}`),
    ask<Page<LibraryItem>>(`/v1/library/${id}/next`),
  ]);
  return { item, next: following.items[0] };
}

export function Player({ id, address }: { id: string; address: Address }) {
  const screen = useRef<HTMLDivElement>(null);
  const [state, setState] = useState<PlaybackState>({ is: "waiting" });
  const [round, setRound] = useState(0);
  const { item, next } = useAnswer(id, () => load(encodeURIComponent(id))).answer ?? {};

  useEffect(() => {
    const left = new AbortController();
    const controls = createControls();
    screen.current?.replaceChildren(controls);
    controls.tabIndex = 0;
    controls.focus({ preventScroll: true });
    scrollTo({ top: 0 });
    void play(id, controls, setState, left.signal);
    return () => left.abort();
  }, [id, round]);

  const title = item && titleOf(item);
  useEffect(() => {
    const before = document.title;
    if (title) document.title = `${title} · ${before}`;
    return () => {
      document.title = before;
    };
  }, [title]);

  const delay = state.is === "waiting" && item?.job?.priority === "urgent" && item.job.waitingReason;
  return (
    <section class="player" aria-label="Player">
      <div class="screen" ref={screen} />
      <div class="player-title">
        <h2>
          {title} <span class="detail">{item?.detail}</span>
        </h2>
        {next && (
          <a
            class={state.is === "ended" ? "action offered" : "action"}
            href={hrefOf({ ...address, watch: next.id })}
          >
            Next episode
          </a>
        )}
        <a class="action" href={hrefOf({ ...address, watch: undefined })}>
          Close
        </a>
      </div>
      {state.is === "broken" && (
        <p role="alert">
          {item?.problem ? causeOf(item.problem) : state.cause}{" "}
          <button onClick={() => setRound(round + 1)}>Try again</button>
        </p>
      )}
      <p role="status" class="detail">
        {delay && `It cannot be prepared just now: ${delay}.`}
        {state.is === "ended" && next && `Up next: ${titleOf(next)}`}
      </p>
      {item?.warnings?.map(({ message }) => (
        <p key={message} class="detail">
          Note: {sentence(message)}
        </p>
      ))}
    </section>
  );
}
