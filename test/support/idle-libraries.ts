import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

// Debian's ffmpeg links 200 libraries, and loading them is most of what a small conversion costs. Most serve things that
// no test does. The tests' ffmpeg gets a hollow copy of each of those, which has its names and runs none of its code. A
// call into one ends ffmpeg with SIGSEGV: if a test needs the library, take it off this list.

const idle = {
  devices:
    "SDL2 GL Xv caca asound pulse jack openal cdio_cdda cdio_paranoia dc1394 raw1394 avc1394 rom1394 iec61883",
  protocols: "srt ssh rist rabbitmq zmq bluray dvdnav dvdread p11 idn2 unistring icuuc",
  speech:
    "pocketsphinx sphinxbase flite flite_cmu_us_awb flite_cmu_us_kal flite_cmu_us_kal16 flite_cmu_us_rms flite_cmu_us_slt",
  filters: "placebo lilv rubberband mysofa bs2b vidstab chromaprint",
  codecs: "rsvg cairo gobject glib jxl jxl_threads codec2 zvbi",
};

const idleNames = new Set(Object.values(idle).flatMap((names) => names.split(" ")));

export const isIdle = (library: string) => idleNames.has(/^lib(\w+)/.exec(basename(library))?.[1] ?? "");

/** The entries of an ELF file's dynamic section that name it and its symbols. The others load, relocate and start it. */
const namingTags = {
  HASH: 4,
  STRTAB: 5,
  SYMTAB: 6,
  STRSZ: 10,
  SYMENT: 11,
  SONAME: 14,
  GNU_HASH: 0x6ffffef5,
  VERSYM: 0x6ffffff0,
  VERDEF: 0x6ffffffc,
  VERDEFNUM: 0x6ffffffd,
};

const [dynamicSegment, executableFlag] = [2, 1];

/** The `count` records of a table, as views of its bytes. */
const records = (bytes: Buffer, start: number, size: number, count: number) =>
  Array.from({ length: count }, (_, n) => bytes.subarray(start + n * size, start + (n + 1) * size));

/** Writes a hollow copy of a library into a folder. One that is not 64-bit and little-endian is returned as it is. */
export function hollowOut(library: string, folder: string): string {
  const bytes = readFileSync(library);
  if (bytes.toString("latin1", 0, 6) !== "\x7fELF\x02\x01") return library;
  const long = (record: Buffer, at: number) => Number(record.readBigUInt64LE(at));
  for (const segment of records(bytes, long(bytes, 32), bytes.readUInt16LE(54), bytes.readUInt16LE(56))) {
    segment[4] &= ~executableFlag;
    if (segment.readUInt32LE(0) !== dynamicSegment) continue;
    const [start, size] = [long(segment, 8), long(segment, 32)];
    const entries = records(bytes, start, 16, size / 16);
    const kept = Buffer.concat(entries.filter((entry) => Object.values(namingTags).includes(long(entry, 0))));
    kept.copy(bytes.fill(0, start, start + size), start);
  }
  const copy = join(folder, basename(library));
  writeFileSync(copy, bytes);
  return copy;
}
