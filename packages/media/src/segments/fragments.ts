import { type Box, findBoxes } from "../probe/boxes.ts";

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

function boxesIn(bytes: Buffer, path: string[]): Promise<Box[]> {
  const read = async (offset: number, length: number) => bytes.subarray(offset, offset + length);
  return findBoxes(read, { from: 0, to: bytes.length }, path);
}

async function contentAt(bytes: Buffer, path: string[]): Promise<Buffer> {
  const [box] = await boxesIn(bytes, path);
  if (!box) throw new TypeError(`a fragmented MP4 has no ${path.join("/")}`);
  return bytes.subarray(box.from, box.to);
}

/** In the track's ticks. The flags of `tfhd` and `trun` say which of their fields are there (ISO 14496-12, 8.8). */
async function timesOf(fragment: Buffer): Promise<{ start: number; length: number }> {
  const part = (type: string) => contentAt(fragment, ["moof", "traf", type]);
  const [header, decoding, run] = await Promise.all([part("tfhd"), part("tfdt"), part("trun")]);
  const widthOf = (box: Buffer, flags: number[]) =>
    4 * flags.filter((flag) => box.readUInt32BE() & flag).length;
  const usualDuration = header.readUInt32BE(8 + widthOf(header, [0x2]));
  const firstSample = 8 + widthOf(run, [0x1, 0x4]);
  const stride = widthOf(run, [0x100, 0x200, 0x400, 0x800]);
  const delay = widthOf(run, [0x800]) ? run.readInt32BE(firstSample + stride - 4) : 0;
  let length = 0;
  for (let n = 0; n < run.readUInt32BE(4); n++)
    length += widthOf(run, [0x100]) ? run.readUInt32BE(firstSample + n * stride) : usualDuration;
  return { start: Number(decoding.readBigInt64BE(4)) + delay, length };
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
    const header = await contentAt(this.init, ["moov", "trak", "mdia", "mdhd"]);
    const timescale = header.readUInt32BE(header[0] === 1 ? 20 : 12);
    const fragments: Fragment[] = [];
    for (let next = await this.#takeThrough("mdat"); next; next = await this.#takeThrough("mdat")) {
      const times = await timesOf(next);
      const start = times.start / timescale - clockOffset;
      fragments.push({ bytes: next, start, end: start + times.length / timescale });
    }
    return fragments;
  }

  async #takeThrough(type: string): Promise<Buffer | undefined> {
    const [box] = await boxesIn(this.#rest, [type]);
    if (!box) return undefined;
    const taken = this.#rest.subarray(0, box.to);
    this.#rest = this.#rest.subarray(box.to);
    return taken;
  }
}
