import { nameInFolder } from "@ffleet/job";
import type { Disk } from "../disk.ts";
import { NotAJob } from "./not-a-job.ts";

/** The longest argument that Linux passes to a program is 128 KiB. */
const mostTextBytes = 100_000;

/** The path that ffmpeg opens for a URL. */
export function pathOf(url: string): string {
  if (url.startsWith("file:")) return url.slice("file:".length);
  if (url === "-" || /^(pipe|fd):/.test(url)) throw new NotAJob("it uses a pipe");
  // The rest of a URL may hold a password or a stream's key.
  const [protocol] = /^[a-z\d+.-]+:|^subfile,/i.exec(url) ?? [];
  if (protocol) throw new NotAJob(`it uses a ${protocol} URL`);
  return url;
}

/** The files that a command reads, under the names that they have where the job runs. No name needs escaping. */
export class Files {
  /** The real path behind each name. */
  readonly paths: Record<string, string> = {};
  /** Of the first file, which is the job's input, so that lists of jobs show it. */
  inputName: string | undefined;
  /** The files that the shim has rewritten. */
  readonly texts: Record<string, string> = {};
  /** What the caller wrote in place of each name. */
  readonly spellings = new Map<string, string>();
  readonly #disk: Disk;

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  declare(path: string): string {
    // ffmpeg tells some formats by their extension alone.
    const ending = /\.\w+$/.exec(path)?.[0].toLowerCase() ?? ".bin";
    const realPath = this.#realPath(path);
    const isInput = !this.inputName && nameInFolder("input", realPath) === `input${ending}`;
    const name = isInput ? `input${ending}` : this.#nameFor(path, ending);
    if (isInput) this.spellings.set((this.inputName = name), path);
    this.paths[name] = realPath;
    return name;
  }

  /** For a file that ffmpeg opens as media. */
  declareMedia(url: string): string {
    const path = pathOf(url);
    const name = this.declare(path);
    const isList = /#EXTM3U|<MPD|<CompositionPlaylist|^ffconcat|^# VobSub|^v=0|^MLVI/;
    if (isList.test(this.#disk.read(path, 512)) || /\.(avs|vpy)$/i.test(path))
      throw new NotAJob(`${path} names other files`);
    return name;
  }

  /** For files whose own names matter. `folder` is empty or ends in a slash, and so does the answer. */
  declareFolder(folder: string, isWanted: (name: string) => boolean): string {
    const name = this.#nameFor(folder, ".d/");
    const wanted = this.#disk.list(folder || ".").filter(isWanted);
    if (wanted.length === 0) throw new NotAJob(`${folder || "."} has none of the files that it names`);
    for (const file of wanted) this.paths[name + file] = this.#realPath(folder + file);
    return name;
  }

  declareText(path: string, text: string): string {
    const name = this.#nameFor(path, ".txt");
    this.texts[name] = text;
    return name;
  }

  /** A list or a script. */
  read(path: string): string {
    const text = this.#disk.read(this.#realPath(path), mostTextBytes + 1);
    if (Buffer.byteLength(text) > mostTextBytes) throw new NotAJob(`${path} is too long for a job`);
    assertText(text, path);
    return text;
  }

  #nameFor(path: string, ending: string): string {
    const name = `ffleet-${this.spellings.size + 1}${ending}`;
    this.spellings.set(name, path);
    return name;
  }

  #realPath(path: string): string {
    const entry = this.#disk.look(path);
    if (entry?.kind === "file") return entry.realPath;
    throw new NotAJob(`${path} ${entry ? "is not a plain file" : "cannot be read"}`);
  }
}

/** A path's folder, with its slash, and its last name. Unlike `dirname`, it leaves `..` for the kernel to follow. */
export function splitPath(path: string): [folder: string, name: string] {
  const cut = path.lastIndexOf("/") + 1;
  return [path.slice(0, cut), path.slice(cut)];
}

/** Node reads a byte that is not UTF-8 as U+FFFD, so a job could not carry it. */
export function assertText(text: string, what: string): void {
  if (text.includes("\0") || text.includes("\uFFFD")) throw new NotAJob(`${what} is not UTF-8`);
}

/**
 * Whether an option that the shim has no rule for may name a file, by its name or by the look of its value. ffmpeg
 * gains options with each release, so this errs towards yes.
 */
export function mayNameFile(name: string, value: string): boolean {
  return (
    /(?<!pro|single_|per_)file(?!s?_?size)|path|\wdir$|model|^(stats|pass|csv|plot)$|-stats$|^analysis-/.test(
      name,
    ) || /^\.{0,2}\/|\.[a-z][a-z\d]{1,4}$/i.test(value)
  );
}
