import { open, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Tools } from "@ffleet/ffmpeg";
import {
  type Fragment,
  FragmentReader,
  pictureExcerpts,
  referenceName,
  type SegmentRange,
  segmentAt,
  segmentCount,
  segmentStart,
  segmentsCommand,
  trailerBox,
  type WebPlan,
} from "@ffleet/media";
import { readPackets, takePackets } from "../encode/excerpts.ts";
import { initName, type NamedPart, segmentName } from "./part-file.ts";
import { TaskDamage, type TaskOptions } from "./task-run.ts";

/** A fragment's length is summed from decoding times, which may be rounded to milliseconds. */
const rounding = 0.005;

const growingName = "segments.mp4";

/** Sorts a run's fragments into segments, and hands on each as soon as it is whole. One that has no frame is empty. */
class SegmentWriter {
  readonly damage: TaskDamage;
  readonly #plan: WebPlan;
  readonly #init: string;
  readonly #options: TaskOptions;
  readonly #reader = new FragmentReader();
  #hasHeader = false;
  /** How many excerpts earlier segments hold. */
  #keptExcerpts = 0;
  #next: number;
  #fragments: Fragment[] = [];

  constructor(plan: WebPlan, init: string, first: number, options: TaskOptions) {
    this.damage = new TaskDamage(first === 0);
    this.#plan = plan;
    this.#init = init;
    this.#next = first;
    this.#options = options;
  }

  async add(bytes: Buffer): Promise<void> {
    const plan = this.#plan;
    for (const fragment of await this.#reader.add(bytes)) {
      if (!this.#hasHeader) await this.#write(this.#init, this.#reader.init ?? []);
      this.#hasHeader = true;
      await this.closeUpTo(segmentAt(plan, fragment.start));
      this.#fragments.push(fragment);
      const following = this.#next + 1;
      if (following < segmentCount(plan) && fragment.end >= segmentStart(plan, following) - rounding)
        await this.closeUpTo(following);
    }
  }

  /** The first segment that is not whole yet. */
  get next(): number {
    return this.#next;
  }

  async closeUpTo(end: number): Promise<void> {
    for (; this.#next < end; this.#next++) {
      const pictures = pictureExcerpts(await readPackets(this.#options.folder, referenceName)).slice(
        this.#keptExcerpts,
      );
      this.#keptExcerpts += pictures.length;
      const trailer = trailerBox(this.damage.noted, { pictures, sounds: [] });
      const pieces = [...this.#fragments.splice(0).map(({ bytes }) => bytes), trailer];
      this.damage.noted = { errors: 0, lostPackets: {} };
      await this.#write(segmentName(this.#init, this.#next), pieces);
    }
  }

  async #write(name: string, content: Buffer | Uint8Array[]): Promise<void> {
    await writeFile(join(this.#options.folder, name), content);
    await this.#options.keep?.([name]);
  }
}

/** One run of ffmpeg. Returns false if it was left before its end. */
async function encodeRange(
  tools: Tools,
  plan: WebPlan,
  range: SegmentRange,
  options: TaskOptions,
): Promise<boolean> {
  const { folder, threads, look = () => sleep(500, false, { ref: false }) } = options;
  const writer = new SegmentWriter(plan, initName(tools.installation, plan), range.from, options);
  const path = join(folder, growingName);
  const file = await open(path, "w+");
  const stop = new AbortController();
  const command = ["-y", ...segmentsCommand(plan, range, growingName, threads)];
  const run = tools.ffmpeg(command, {
    cwd: folder,
    signal: stop.signal,
    onStderr: (line) => writer.damage.add(line),
  });
  const ended = Promise.allSettled([run]).then(() => "ended");
  try {
    for (let outcome: string | boolean = false, position = 0; !outcome; ) {
      outcome = await Promise.race([ended, look()]);
      if (outcome === true) stop.abort();
      const length = (await file.stat()).size - position;
      if (length <= 0) continue;
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
      position += bytesRead;
      await writer.add(buffer.subarray(0, bytesRead));
      options.onProgress?.((writer.next - range.from) / (range.to - range.from));
    }
    if (stop.signal.aborted) return false;
    await run;
    await writer.closeUpTo(range.to);
    return true;
  } finally {
    stop.abort();
    await ended;
    await file.close();
    await Promise.all([rm(path, { force: true }), takePackets(folder, referenceName)]);
  }
}

/** Encodes these segments of a seekable plan, with one run of ffmpeg for each row of them. */
export async function encodeSegments(
  tools: Tools,
  plan: WebPlan,
  parts: NamedPart[],
  options: TaskOptions,
): Promise<void> {
  const ranges: SegmentRange[] = [];
  for (const { segment = 0 } of parts) {
    const last = ranges.at(-1);
    if (last?.to === segment) last.to++;
    else ranges.push({ from: segment, to: segment + 1 });
  }
  for (const range of ranges) if (!(await encodeRange(tools, plan, range, options))) return;
}
