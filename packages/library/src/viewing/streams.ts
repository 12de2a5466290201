import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import {
  codecString,
  cutCues,
  cutPicture,
  cutPoster,
  cutSound,
  masterName,
  onSegmentClock,
  type Piece,
  segmentAt,
  segmentSeconds,
  type TimeSpan,
} from "@ffleet/transcode";
import QuickLRU from "quick-lru";
import { hasOutput } from "../catalog/conversion.ts";
import { type Entry, hasSegments, versionOf } from "../catalog/entry.ts";
import type { LibraryContext } from "../context.ts";
import type { Turn } from "../processes.ts";
import { listedEntry, notFound, plainFile, playableFile } from "../serving.ts";
import type { View } from "../types.ts";
import { type Address, newAddress, showAddress } from "./address.ts";
import { FileCache } from "./cache.ts";
import { initPath, Needs } from "./needs.ts";
import { masterOf, playlistOf } from "./playlists.ts";
import { type Media, openMedia, type Renditions, renditionsOf } from "./renditions.ts";
import { awaitSegment, withMadeSizes } from "./segments.ts";
import { SharedWork } from "./shared-work.ts";
import { findSubtitleFiles, readAsWebVtt } from "./subtitle-files.ts";
import { toolsInTurn } from "./tools.ts";

const posterHeight = 180;
const wholeFile: TimeSpan = { start: 0, end: Infinity };
const dayMs = 24 * 3_600_000;

/** One request for a file of a stream. */
interface Asking {
  entry: Entry;
  address: Address;
  media: Media;
  signal: AbortSignal;
}

/**
 * Serves every video as a stream that lists all of it at once. The fleet encodes the pictures that need it. All else
 * is cut from the file here when it is asked for, which takes a moment and needs no fleet.
 */
export class Streams {
  readonly needs: Needs;
  readonly #context: LibraryContext;
  readonly #media = new QuickLRU<string, Media | undefined>({ maxSize: 100 });
  readonly #opening = new SharedWork<Media | undefined>();
  readonly #pieces: FileCache;
  readonly #posters: FileCache;

  constructor(context: LibraryContext) {
    this.needs = new Needs(context);
    this.#context = context;
    this.#pieces = new FileCache(join(context.catalog.cache, "pieces"), 2 * 60_000);
    this.#posters = new FileCache(join(context.catalog.cache, "posters"), 90 * dayMs);
  }

  /** Resolves once the video can be played from `start`. */
  async view(entry: Entry, viewer: string, start: number, signal: AbortSignal): Promise<View> {
    const context = this.#context;
    const isConverted = await hasOutput(context, entry);
    const type = isConverted ? "mp4" : entry.output === undefined ? "original" : "hls";
    const address = newAddress(entry, isConverted ? "mp4" : "source", viewer);
    const view: View = { id: entry.id, type, audio: [], subtitles: [] };
    const segment = Math.floor(Math.min(start, entry.verdict.seconds ?? 0) / segmentSeconds);
    const playhead = { viewer, session: address.session, segment, count: segment + 1 };
    // The fleet gets to work while the file is probed here.
    const early = type === "hls" && hasSegments(entry) && this.needs.note(entry, playhead);
    const [media, job] = await Promise.all([this.#open(entry, address, signal), early]);
    if (!media) return view;
    if (media.isEncoded) {
      try {
        await this.#awaitSegment({ entry, address, media, signal }, segmentAt(media.plan, start + 0.01));
      } catch (error) {
        if (!(await hasOutput(context, entry))) throw error;
        return this.view(entry, viewer, start, signal);
      }
    }
    const { sounds, subtitles } = renditionsOf(media, await findSubtitleFiles(entry.source));
    return {
      ...view,
      stream: showAddress(address),
      audio: sounds.map(({ label, language }) => ({ label, language })),
      subtitles: subtitles.map(({ label, language, name }) => ({ label, language, name: `${name}.vtt` })),
      job: job ? job.id : undefined,
    };
  }

  /** The path of a playlist or a segment, as soon as it is made. */
  async file(address: Address, name: string, signal: AbortSignal): Promise<string> {
    const entry = await listedEntry(this.#context, address.id);
    const media = versionOf(entry) === address.version && (await this.#open(entry, address, signal));
    if (!media) throw notFound();
    const asking = { entry, address, media, signal };
    const [, rendition, part, extension] =
      /^([a-z\d]+)(?:-(init|\d+))?\.(m3u8|mp4|m4s|vtt)$/.exec(name) ?? [];
    const needsFiles = name === masterName || name.startsWith("subtitle");
    const renditions = renditionsOf(media, needsFiles ? await findSubtitleFiles(entry.source) : []);
    if (name === masterName) return this.#master(asking, renditions);

    const subtitles = renditions.subtitles.find((one) => one.name === rendition);
    const sound = renditions.sounds.find((one) => one.name === rendition);
    const spans = rendition === renditions.picture ? await media.spans(signal) : (subtitles ?? sound)?.spans;
    if (!rendition || !spans) throw notFound();
    if (name === `${rendition}.m3u8`)
      return this.#text(asking, playlistOf(media, renditions, await media.spans(signal), rendition));
    const span = spans[part === "init" ? 0 : Number(part)];
    if (subtitles && extension === "vtt" && (span || !part)) return this.#cues(asking, subtitles, span);
    if (!span || subtitles || extension !== (part === "init" ? "mp4" : "m4s")) throw notFound();
    const which = part === "init" ? "init" : "segment";
    if (sound)
      return this.#cut(asking, name, which, (tools) => cutSound(tools, media.plan, sound.track, span));
    if (which === "init") return this.#pictureInit(asking);
    if (media.isEncoded) return this.#awaitSegment(asking, Number(part));
    return this.#cut(asking, name, which, (tools) => cutPicture(tools, media.plan, span));
  }

  /** The path of a small JPEG of a video. */
  poster(entry: Entry, signal: AbortSignal): Promise<string> {
    return this.#posters.get([entry.id, versionOf(entry)], signal, async (abandoned) => {
      const path = await playableFile(this.#context, entry.id).catch(() => plainFile(entry.source));
      const tools = await toolsInTurn(this.#context.processes, "poster", abandoned);
      return cutPoster(tools, path, posterHeight);
    });
  }

  /** Lets go of what nobody needs any more. */
  async tend(): Promise<void> {
    await Promise.all([this.needs.review(), this.#pieces.sweep(), this.#posters.sweep()]);
  }

  async #open(entry: Entry, { from }: Address, signal: AbortSignal): Promise<Media | undefined> {
    const path = await (from === "mp4" ? playableFile(this.#context, entry.id) : plainFile(entry.source));
    const key = [path, versionOf(entry), JSON.stringify(entry.options)].join();
    if (this.#media.has(key)) return this.#media.get(key);
    return this.#opening.wait(key, signal, async (abandoned) => {
      const media = await openMedia(this.#context.processes, entry, path, abandoned);
      this.#media.set(key, media);
      return media;
    });
  }

  async #awaitSegment({ entry, address, media, signal }: Asking, segment: number): Promise<string> {
    const { viewer, session } = address;
    const playhead = { viewer, session, segment, count: (await media.spans(signal)).length };
    return plainFile(
      await awaitSegment({ context: this.#context, needs: this.needs, entry, signal }, playhead),
    );
  }

  async #pictureInit(asking: Asking): Promise<string> {
    const { entry, media, signal } = asking;
    // `view` has waited for a segment, and the header is kept before any.
    if (media.isEncoded) return plainFile((await initPath(this.#context, entry)) ?? "");
    const [first = wholeFile] = await media.spans(signal);
    return this.#cut(asking, "init", "init", (tools) => cutPicture(tools, media.plan, first));
  }

  async #master(asking: Asking, renditions: Renditions): Promise<string> {
    const { entry, media, signal } = asking;
    const codec = await codecString(await readFile(await this.#pictureInit(asking)));
    const spans = await media.spans(signal);
    const sized = media.isEncoded ? await withMadeSizes(this.#context, entry, spans) : spans;
    return this.#text(asking, masterOf(media, renditions, sized, codec));
  }

  #cut(
    asking: Asking,
    name: string,
    which: keyof Piece,
    cut: (tools: Tools) => Promise<Piece>,
  ): Promise<string> {
    return this.#make(asking, name, "brief", async (tools) => (await cut(tools))[which]);
  }

  /** Without a span, the whole track on the file's own clock. */
  async #cues(asking: Asking, { name, text }: Renditions["subtitles"][number], span: TimeSpan | undefined) {
    const placed = (vtt: string) => (span ? onSegmentClock(vtt) : vtt);
    if ("path" in text) return this.#text(asking, placed(await readAsWebVtt(text)));
    return this.#make(asking, `${name} ${span?.start}`, span ? "brief" : "long", async (tools) =>
      placed(await cutCues(tools, asking.media.plan, text, span ?? wholeFile)),
    );
  }

  #make(
    { address, signal }: Asking,
    name: string,
    turn: Turn,
    make: (tools: Tools) => Promise<string | Buffer>,
  ): Promise<string> {
    const key = [address.id, address.version, address.from, name];
    return this.#pieces.get(key, signal, async (abandoned) =>
      make(await toolsInTurn(this.#context.processes, turn, abandoned)),
    );
  }

  #text({ signal }: Asking, text: string): Promise<string> {
    return this.#pieces.get([text], signal, async () => text);
  }
}
