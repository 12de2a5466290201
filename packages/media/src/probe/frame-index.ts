import { listArguments } from "./report.ts";

/** The seconds that one tick of a time base such as "1/90000" lasts. */
export function tickOf(timeBase: string): number {
  const [above = 1, below = 1] = timeBase.split("/").map(Number);
  return above / below;
}

/** Times are in ticks of the stream's time base. */
export interface Keyframe {
  pts: number;
  dts: number;
  /** Frames that are stored after it are shown before it, and may refer to earlier ones. */
  isOpen: boolean;
}

/** Asks ffprobe for the lines of a `FrameIndex`, which reads the whole file but decodes nothing. */
export function frameListArguments(stream: number): string[] {
  return listArguments("csv=p=0", "packet=pts,dts,flags:stream=time_base", stream);
}

/** When each frame of a video stream is shown. It keeps one number a frame. */
export class FrameIndex {
  readonly keyframes: Keyframe[] = [];
  timeBase: string;
  readonly #times: number[] = [];
  #latestDts = -Infinity;
  #isOrderly = true;

  constructor(timeBase = "1/1") {
    this.timeBase = timeBase;
  }

  get frames(): number {
    return this.#times.length;
  }

  add(line: string): void {
    const [first = "", second, flags] = line.split(",");
    if (first.includes("/") && first !== "N/A") this.timeBase = first;
    else if (flags !== undefined) this.addPacket(Number(first), Number(second), flags);
  }

  addPacket(pts: number, dts: number, flags: string): void {
    // An edit list hides the packets flagged D.
    const isShown = !flags.includes("D");
    if (flags.includes("K")) this.keyframes.push({ pts, dts: Number.isNaN(dts) ? pts : dts, isOpen: false });
    const keyframe = this.keyframes.at(-1);
    // Nothing decodes before the first keyframe.
    if (!keyframe) return;
    if (pts < keyframe.pts) keyframe.isOpen = true;
    if (!isShown || (pts < keyframe.pts && this.keyframes.length === 1)) return;
    if (!Number.isSafeInteger(pts) || dts < this.#latestDts) this.#isOrderly = false;
    if (!Number.isNaN(dts)) this.#latestDts = dts;
    this.#times.push(pts);
  }

  /** It is too long to store with a job's other facts. */
  toJSON(): undefined {
    return undefined;
  }

  /** In rising order. Undefined unless every frame has a time of its own, on a clock that never goes back. */
  times(): Float64Array | undefined {
    const times = Float64Array.from(this.#times).sort();
    return this.#isOrderly && times.every((time, n) => time !== times[n - 1]) ? times : undefined;
  }
}

/** A number that changes if any frame moves against the first. */
export function timesDigest(times: Float64Array): number {
  const [first = 0] = times;
  return times.reduce((digest, time) => (digest * 31 + time - first) % (2 ** 31 - 1), 0);
}
