import { render } from "preact";
import { hrefOf, useAddress } from "./library/address.ts";
import { Browse } from "./library/browse.tsx";
import { Player } from "./library/player.tsx";
import { useLive } from "./live.ts";

function LibraryPage() {
  const address = useAddress();
  const { data: session } = useLive<{ isViewer?: boolean }>("/session", 10_000);
  const { watch, search = "" } = address;

  /** One search is one step of the history, however many keys it took. */
  function find(text: string) {
    location[search ? "replace" : "assign"](hrefOf({ ...address, search: text, from: undefined }));
  }

  return (
    <>
      <header>
        <h1>
          <img src="/page/icon.svg" alt="" /> <a href={hrefOf({ watch })}>Library</a>
        </h1>
        <SearchBox search={search} onSearch={find} />
        <nav>{session && !session.isViewer && <a href="/">Fleet</a>}</nav>
      </header>
      <main class="library">
        {watch && <Player id={watch} address={address} />}
        <Browse address={address} />
      </main>
    </>
  );
}

/** The address follows the keys a moment later, so it sets the text only while nobody types. */
function SearchBox({ search, onSearch }: { search: string; onSearch: (text: string) => void }) {
  const show = (input: HTMLInputElement | null) => {
    if (input && (input !== document.activeElement || !location.hash.includes("search=")))
      input.value = search;
  };
  return (
    <input
      type="search"
      placeholder="Search"
      aria-label="Search"
      ref={show}
      onInput={(event) => onSearch(event.currentTarget.value)}
    />
  );
}

render(<LibraryPage />, document.querySelector("#page") ?? document.body);
