import "media-chrome";
import "media-chrome/menu";
import { createPortal } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useLive } from "../live.ts";
import { dotted } from "../text.ts";
import { type Address, hrefOf } from "./address.ts";
import { type PlaybackState, play } from "./playback.ts";
import { findVideo, nextVideo, refreshMs } from "./videos.ts";
import { causeOf, sentence, titleOf } from "./words.ts";

/** The player library's controls, as library.html lays them out. */
function createControls(): HTMLElement {
  const template = document.querySelector<HTMLTemplateElement>("#controls");
  return document.importNode(template?.content.firstElementChild as HTMLElement, true);
}

async function load(id: string) {
  const item = await findVideo(id);
  return { item, next: await nextVideo(item) };
}

interface Props {
  id: string;
  address: Address;
}

/** The controls are what fills the screen, so they stay from one video to the next. */
export function Player({ id, address }: Props) {
  const screen = useRef<HTMLDivElement>(null);
  const [controls] = useState(createControls);
  useEffect(() => {
    screen.current?.append(controls);
  }, []);
  useEffect(() => {
    controls.tabIndex = 0;
    controls.focus({ preventScroll: true });
    scrollTo({ top: 0 });
  }, [id]);
  return (
    <section class="player" aria-label="Player">
      <div class="screen" ref={screen} />
      <Video key={id} id={id} address={address} controls={controls} />
    </section>
  );
}

function Video({ id, address, controls }: Props & { controls: HTMLElement }) {
  const [state, setState] = useState<PlaybackState>({ is: "waiting" });
  const [round, setRound] = useState(0);
  const { data: { item, next } = {}, error } = useLive(id, refreshMs, () => load(id));

  useEffect(() => {
    const left = new AbortController();
    if (item?.id === id) void play(item, controls, setState, left.signal);
    // Its file has been renamed.
    else if (item) location.replace(hrefOf({ ...address, watch: item.id }));
    return () => left.abort();
  }, [item?.id, round]);

  const title = item && titleOf(item);
  useEffect(() => {
    const before = document.title;
    if (title) document.title = `${title} · ${before}`;
    return () => {
      document.title = before;
    };
  }, [title]);

  const delay = state.is === "waiting" && item?.job?.priority === "urgent" && item.job.waitingReason;
  const isPart = next && (next.kind === "movie" || (next.episode !== null && titleOf(next) === title));
  const nextLink = next && (
    <a
      class={state.is === "ended" ? "action offered" : "action"}
      href={hrefOf({ ...address, watch: next.id })}
    >
      Next {isPart ? "part" : "episode"}
    </a>
  );
  return (
    <>
      {createPortal(nextLink, controls.querySelector(".next") ?? controls)}
      <div class="heading">
        <h2>
          {title} <span class="detail">{dotted(item?.episodeTitle, item?.detail)}</span>
        </h2>
        {nextLink}
        <a class="action" href={hrefOf({ ...address, watch: undefined })}>
          Close
        </a>
      </div>
      {!item && error && <p role="alert">{sentence(error.message)}</p>}
      {state.is === "broken" && (
        <p role="alert">
          {item?.problem ? causeOf(item.problem) : state.cause}{" "}
          <button onClick={() => setRound(round + 1)}>Try again</button>
        </p>
      )}
      <p role="status" class="detail">
        {delay && `It cannot be prepared just now: ${delay}.`}
        {state.is === "ended" && next && `Up next: ${dotted(titleOf(next), next.episodeTitle, next.detail)}`}
      </p>
      {item?.warnings?.map(({ message }) => (
        <p key={message} class="detail">
          Note: {sentence(message)}
        </p>
      ))}
    </>
  );
}
