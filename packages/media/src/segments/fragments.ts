import { boxIn, findBoxes, movieOf } from "../probe/boxes.ts";
import { inMemory } from "../probe/layouts.ts";

/** Every segment's clock is this far ahead, as frames are decoded before they are shown and no time may be negative. */
export const clockOffset = 10;

/** A fragment for each keyframe, each with its own time in it and on disk as soon as it is whole. */
export const fragmentedMp4 = [
  ["-map_metadata", "-1", "-map_chapters", "-1", "-output_ts_offset", String(clockOffset)],
  ["-avoid_negative_ts", "disabled", "-flush_packets", "1", "-f", "mp4", "-use_editlist", "0"],
  ["-movflags", "frag_keyframe+empty_moov+default_base_moof+frag_discont+skip_trailer"],
].flat();

export interface Fragment {
  bytes: Buffer;
  /** When its first frame is shown, and about when the next fragment's is, in seconds on the output's clock. */
  start: number;
  end: number;
}

/** In the track's ticks. */
async function timesOf(fragment: Buffer): Promise<{ start: number; length: number }> {
  const file = inMemory(fragment);
  const [header, run] = [await boxIn(...file, "tfhd"), await boxIn(...file, "trun")];
  const [decoding] = await findBoxes(...file, ["moof", "traf", "tfdt"]);
  if (!header || !run || !decoding) throw new TypeError("a fragment of an MP4 has no times");
  // mp4box reads both of these without their signs.
  const start =
    Number(fragment.readBigInt64BE(decoding.from + 4)) + ((run.sample_composition_time_offset[0] ?? 0) | 0);
  const stated = run.sample_duration.reduce((total, duration) => total + duration, 0);
  return { start, length: stated || run.sample_count * header.default_sample_duration };
}

/** Takes apart a fragmented MP4 of one track, as its bytes come. */
export class FragmentReader {
  /** The file's header, once that has come. */
  init: Buffer | undefined;
  #rest: Buffer = Buffer.alloc(0);

  constructor(init?: Buffer) {
    this.init = init;
  }

  /** Returns the fragments that these bytes have completed. */
  async add(bytes: Buffer): Promise<Fragment[]> {
    this.#rest = Buffer.concat([this.#rest, bytes]);
    this.init ??= await this.#takeThrough("moov");
    if (!this.init) return [];
    const [read, { to: size }] = inMemory(this.init);
    const [track] = (await movieOf(read, size)).tracks;
    const { timescale = 1 } = (track && (await boxIn(read, track, "mdhd"))) ?? {};
    const fragments: Fragment[] = [];
    for (let next = await this.#takeThrough("mdat"); next; next = await this.#takeThrough("mdat")) {
      const times = await timesOf(next);
      const start = times.start / timescale - clockOffset;
      fragments.push({ bytes: next, start, end: start + times.length / timescale });
    }
    return fragments;
  }

  async #takeThrough(type: string): Promise<Buffer | undefined> {
    const [box] = await findBoxes(...inMemory(this.#rest), [type]);
    if (!box) return undefined;
    const taken = this.#rest.subarray(0, box.to);
    this.#rest = this.#rest.subarray(box.to);
    return taken;
  }
}
