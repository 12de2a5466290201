import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetError } from "@ffleet/job";
import type { Page } from "@ffleet/sdk";
import { hasOutput } from "./catalog/conversion.ts";
import { hasSegments } from "./catalog/entry.ts";
import { type LibraryContext, openLibraryContext } from "./context.ts";
import { tendStreams } from "./disk-streams.ts";
import { findItem, list, listSeries, nextItem, seriesNamed } from "./listing/list.ts";
import {
  entryToPlay,
  filesInWork,
  filesOf,
  firstSegment,
  listedEntryToPlay,
  readyPlayback,
  rearrange,
  seeThrough,
  startStream,
} from "./play.ts";
import { replayAfterOutages } from "./queueing/outages.ts";
import { jobsOf, reconcileFiles } from "./queueing/reconcile.ts";
import { scan } from "./scan/scan.ts";
import { watch } from "./scan/watch.ts";
import { diskStreamFile, listedEntry, playableFile } from "./serving.ts";
import type {
  LibraryItem,
  LibraryOptions,
  ListOptions,
  Playback,
  PlayOptions,
  ScanOptions,
  ScanReport,
  Series,
  View,
  ViewerOptions,
  ViewOptions,
  WatchOptions,
} from "./types.ts";
import { focusOn, refocus, viewerKey } from "./viewers.ts";
import { readAddress } from "./viewing/address.ts";
import type { Streams } from "./viewing/streams.ts";

/** How long the rest of a series is kept from competing with the first segment for this machine. */
const headStartMs = 2000;

const tendEveryMs = 1000;

function headStart(playback: Promise<unknown>): Promise<unknown> {
  return Promise.race([playback.catch(() => {}), sleep(headStartMs, undefined, { ref: false })]);
}

/** A folder of conversions, kept ahead of its viewers. Any number of processes may use one at the same time. */
export class Library {
  readonly #options: Required<LibraryOptions>;
  readonly #closed = new AbortController();
  readonly #tasks = new Set<Promise<void>>();
  #opening: Promise<LibraryContext> | undefined;
  #streams: Promise<Streams> | undefined;
  #isTending = false;

  constructor({ fleet, out, onError = (error) => process.emitWarning(error) }: LibraryOptions) {
    this.#options = { fleet, out, onError };
    // Each call that waits listens to it.
    setMaxListeners(0, this.#closed.signal);
  }

  /** Queues the videos in a folder that a browser cannot play as they are. */
  async scan(folder: string, options: ScanOptions = {}): Promise<ScanReport> {
    return scan(await this.#open(), folder, options);
  }

  /** Scans whenever files have arrived, changed or gone, until `signal` aborts or the library closes. */
  async *watch(folder: string, options: WatchOptions = {}): AsyncGenerator<ScanReport> {
    this.tend();
    yield* watch(await this.#open(), folder, { ...options, signal: this.#until(options.signal) });
  }

  /**
   * Resolves as soon as there is something on disk to play, which may be a stream that grows from its start. The rest
   * of the series is promoted just after. An id reaches only what `list` shows, so it may come from a browser; a path
   * reaches any file.
   */
  async play(file: string | { id: string }, options: PlayOptions = {}): Promise<Playback> {
    const context = await this.#open();
    const entry = await (typeof file === "string"
      ? entryToPlay(context, file)
      : listedEntryToPlay(context, file.id));
    const foci = await refocus(context, options.viewer, () => focusOn(entry));
    const ready = await readyPlayback(context, entry);
    if (ready) {
      this.#later(rearrange(context, foci));
      if (ready.type === "hls") this.tend();
      return ready;
    }

    const [displaced, job] = await Promise.all([filesInWork(context), startStream(context, entry)]);
    const playback = firstSegment(context, entry, job, { ...options, signal: this.#until(options.signal) });
    const begun = headStart(playback);
    // Urgent jobs never preempt each other, so the viewer's earlier stream steps down at once.
    const steppedDown = reconcileFiles(context, filesOf(foci));
    this.#later(steppedDown.then(() => begun).then(() => rearrange(context, foci, displaced)));
    this.tend();
    return playback;
  }

  /** As `play`, for a server: the stream lists the whole video at once, and `streamFile` waits for what is not made yet. */
  async view(id: string, options: ViewOptions = {}): Promise<View> {
    const context = await this.#open();
    const entry = await listedEntryToPlay(context, id);
    const isOpen = entry.output !== undefined && !(await hasOutput(context, entry));
    const isCopied = entry.verdict.need === "remux" && entry.verdict.seconds !== undefined;
    if (isOpen && !isCopied && !hasSegments(entry)) {
      const { type, stream, job } = await this.play({ id }, options);
      return { id, type, stream, job, audio: [], subtitles: [] };
    }

    const viewer = viewerKey(options.viewer);
    const streams = await this.#openStreams();
    const foci = await refocus(context, options.viewer, () => ({ ...focusOn(entry), isViewing: true }));
    if (isOpen && !isCopied) {
      // Urgent jobs never preempt each other, so what the viewer has left steps down first.
      await streams.needs.review((need) => need.viewer === viewer && need.file !== id);
      await replayAfterOutages(context, [entry], await jobsOf(context, [id]));
    }
    const view = streams.view(entry, viewer, options.start ?? 0, this.#until(options.signal));
    this.#later(headStart(view).then(() => rearrange(context, foci)));
    this.tend();
    return view;
  }

  /** Promotes a series that a viewer is looking at, by its title or its `series`, in place of the last that they opened. */
  async open(title: string, { viewer }: ViewerOptions = {}): Promise<Series> {
    const context = await this.#open();
    const [found] = seriesNamed(await listSeries(context), title);
    if (!found) throw new FleetError("INPUT_NOT_FOUND", `the library has no series ${JSON.stringify(title)}`);
    const foci = await refocus(context, viewer, (earlier) => ({
      ...(earlier?.after && earlier),
      opened: found.series,
    }));
    await rearrange(context, foci);
    return found;
  }

  /** Resolves with the path of a file's MP4 once it is there, or of the original if it needs none. */
  async converted(id: string, { signal }: { signal?: AbortSignal } = {}): Promise<string> {
    return seeThrough(await this.#open(), id, this.#until(signal));
  }

  /** Movies, newest first; then each series, in episode order. */
  async list(options: ListOptions = {}): Promise<Page<LibraryItem>> {
    return list(await this.#open(), options);
  }

  async series({ search }: Pick<ListOptions, "search"> = {}): Promise<Series[]> {
    return listSeries(await this.#open(), search);
  }

  async item(id: string): Promise<LibraryItem> {
    return findItem(await this.#open(), id);
  }

  /** The part or the episode that follows this one, if there is one. */
  async next(id: string): Promise<LibraryItem | undefined> {
    return nextItem(await this.#open(), id);
  }

  /** The path of a small JPEG of an item, to serve. It is made when it is first asked for. */
  async poster(id: string, { signal }: { signal?: AbortSignal } = {}): Promise<string> {
    return (await this.#openStreams()).poster(await listedEntry(await this.#open(), id), this.#until(signal));
  }

  /** The path of an item's playable original or MP4, to serve. Rejects with INPUT_NOT_FOUND for anything else. */
  async file(id: string): Promise<string> {
    return playableFile(await this.#open(), id);
  }

  /** The path of a playlist or segment in a `stream`, to serve. Rejects as `file` does, or with why it cannot be made. */
  async streamFile(stream: string, name: string, { signal }: { signal?: AbortSignal } = {}): Promise<string> {
    const address = readAddress(stream);
    if (!address) return diskStreamFile(await this.#open(), stream, name);
    this.tend();
    return (await this.#openStreams()).file(address, name, this.#until(signal));
  }

  /** From now until `close`, clears up after viewers, whichever process served them. `play`, `view` and `watch` call it. */
  tend(): void {
    if (this.#isTending) return;
    this.#isTending = true;
    const { signal } = this.#closed;
    const loop = async () => {
      for (let last: string | undefined; !signal.aborted; ) {
        const error = await this.#tendOnce().catch((error: Error) => error);
        if (error && error.message !== last) this.#options.onError(error);
        last = error?.message;
        await sleep(tendEveryMs, undefined, { signal, ref: false }).catch(() => {});
      }
    };
    this.#later(loop());
  }

  /** Waits for promotions that are under way. The fleet stays open, and jobs go on. */
  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.all(this.#tasks);
  }

  #open(): Promise<LibraryContext> {
    this.#opening ??= openLibraryContext(this.#options);
    return this.#opening;
  }

  /** Its code is loaded only for a viewer, so that a scan starts quickly. */
  #openStreams(): Promise<Streams> {
    this.#streams ??= Promise.all([import("./viewing/streams.ts"), this.#open()]).then(
      ([{ Streams }, context]) => new Streams(context),
    );
    return this.#streams;
  }

  async #tendOnce(): Promise<undefined> {
    const context = await this.#open();
    await tendStreams(context);
    if (this.#streams || (await context.catalog.needs.all()).length > 0)
      await (await this.#openStreams()).tend();
  }

  #until(signal: AbortSignal | undefined): AbortSignal {
    return signal ? AbortSignal.any([signal, this.#closed.signal]) : this.#closed.signal;
  }

  #later(work: Promise<void>): void {
    const task = work.catch(this.#options.onError).finally(() => this.#tasks.delete(task));
    this.#tasks.add(task);
  }
}
