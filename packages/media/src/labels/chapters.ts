import { type Edit, FleetError, type Warning } from "@ffleet/job";
import { type AudioFormat, formats } from "../audio/formats.ts";
import type { Ledger } from "../plan/ledger.ts";
import type { Cover, Range, Source } from "../plan/plan.ts";
import type { Chapter, Tags } from "../probe/facts.ts";
import { timestamp } from "../subtitles/webvtt.ts";
import { chaptersOn, chaptersWithin, endOf, episodeSpan, rangeSpan } from "../timeline/times.ts";

/** The bytes of a JPEG or PNG from the source's own tag, or a file that the job names. */
export type ChapterPicture = Uint8Array | Omit<Cover, "as">;

export interface LabelledChapter extends Omit<Chapter, "end"> {
  /** Absent: it lasts until the next. */
  end?: number;
  url?: string;
  picture?: ChapterPicture;
  /** A chapter file may name a picture, but a job reads only what its own options name. */
  namesPicture?: boolean;
}

export type PlacedChapter = LabelledChapter & Chapter;

/** ffmpeg reads a Vorbis comment's time and name as a chapter, and leaves its other fields among the tags. */
export const chapterTags = /^chapter\d+\w*$/i;

function commentName(index: number): string {
  return `CHAPTER${String(index).padStart(3, "0")}`;
}

/** A file's chapters, with the links that its Vorbis comments hold. */
export function withCommentLinks(chapters: Chapter[], tags: Tags): LabelledChapter[] {
  const links = new Map(Object.entries(tags).map(([name, value]) => [name.toUpperCase(), value]));
  return chapters.map((chapter, n) => ({ ...chapter, url: links.get(`${commentName(chapter.id ?? n)}URL`) }));
}

const counted = (count: number) => (count === 1 ? "1 chapter" : `${count} chapters`);

/** Sorts chapters, and ends each where the next begins, unless it ends earlier. */
function inOrder(chapters: LabelledChapter[]): PlacedChapter[] {
  return chapters
    .toSorted((a, b) => a.start - b.start)
    .map((chapter, n, all) => {
      const { start, end = start } = chapter;
      return { ...chapter, end: Math.min(end > start ? end : Infinity, all[n + 1]?.start ?? Infinity) };
    });
}

/** A command line holds at most 2 MB, and one of its arguments 128 kB. */
const mostTextBytes = { inAll: 1e6, each: 100e3 };

/** Throws INPUT_UNREADABLE if a format cannot be given all these chapters. */
function checkAmount(chapters: LabelledChapter[], format: AudioFormat): void {
  const { chapters: how, mostChapters = Infinity } = formats[format];
  const refuse = (what: string) =>
    new FleetError("INPUT_UNREADABLE", `${what}; set chapters to a shorter list, or to an empty one`);
  if (chapters.length > mostChapters)
    throw refuse(`the input has ${chapters.length} chapters, and the limit for ${format} is ${mostChapters}`);
  const sizes = chapters.map(({ title = "", url = "" }) => Buffer.byteLength(title + url));
  const isLong =
    sizes.reduce((sum, size) => sum + size, 0) > mostTextBytes.inAll ||
    sizes.some((size) => size > mostTextBytes.each);
  if (how !== "id3" && isLong)
    throw refuse(`the chapters' titles and links are over ${format}'s limit of 1 MB in all and 100 kB each`);
}

/** The chapters of a range, with what the format holds of each. Whatever else they had is warned of. */
export function planChapters(
  all: LabelledChapter[],
  format: AudioFormat,
  { source, range, ledger }: { source?: Source; range?: Range; ledger: Ledger },
): LabelledChapter[] {
  const edited = source?.timeline ? chaptersOn(source.timeline.spans, inOrder(all)) : all;
  const chapters = range ? chaptersWithin(inOrder(edited), rangeSpan(range)) : edited;
  const how = formats[format].chapters;
  if (!how) {
    if (chapters.length > 0)
      ledger.warn("CHAPTERS_DROPPED", `dropped ${counted(chapters.length)}: ${format} cannot hold them`);
    return [];
  }
  checkAmount(chapters, format);
  const drop = (field: keyof LabelledChapter, what: string, why: string) => {
    const count = chapters.filter((chapter) => chapter[field]).length;
    if (count > 0) ledger.warn("CHAPTER_DETAILS_DROPPED", `dropped the ${what} of ${counted(count)}: ${why}`);
  };
  if (how === "track") drop("url", "link", "they are written only to mp3, opus and flac");
  if (how !== "id3") drop("picture", "picture", "they are written only to mp3");
  drop("namesPicture", "picture", "only those in a list of chapters are embedded, not those in a file");
  return chapters.map(({ picture, ...chapter }) => (how === "id3" ? { ...chapter, picture } : chapter));
}

/** Moves chapters with the intro and the trim. */
export function placeChapters(
  { chapters: planned, mediaSeconds }: { chapters: LabelledChapter[]; mediaSeconds: number | undefined },
  edit?: Edit,
): { chapters: PlacedChapter[]; warnings: Warning[] } {
  const seconds = mediaSeconds ?? Math.max(...planned.map(({ start, end }) => end ?? start + 1));
  const span = edit
    ? episodeSpan({ mediaSeconds: seconds }, edit)
    : rangeSpan({ start: 0, duration: seconds });
  const chapters = chaptersWithin(inOrder(planned), span);
  const last = chapters.at(-1);
  if (last && last.end > endOf(span) - 0.1) last.end += edit?.outroSeconds ?? 0;
  const lost = planned.length - chapters.length;
  const message = `dropped ${counted(lost)} that would be empty: after the end, in a part that was cut, or at the same time as the next chapter`;
  return { chapters, warnings: lost > 0 ? [{ code: "CHAPTERS_DROPPED", message }] : [] };
}

export const milliseconds = (seconds: number) => Math.round(seconds * 1000);

/** An MP4's chapters follow each other from time 0, so an untitled one keeps a later first chapter in its place. */
export function withLead(chapters: PlacedChapter[]): PlacedChapter[] {
  const filled = chapters.map((chapter, n) => ({ ...chapter, end: chapters[n + 1]?.start ?? chapter.end }));
  const end = chapters[0]?.start ?? 0;
  return milliseconds(end) > 0 ? [{ start: 0, end }, ...filled] : filled;
}

/** Throws VERIFY_FAILED unless a reader finds each chapter at its time. */
export function checkChapters(format: AudioFormat, placed: PlacedChapter[], found: Chapter[]): void {
  const expected = formats[format].chapters === "track" ? withLead(placed) : placed;
  if (found.length !== expected.length)
    throw new FleetError("VERIFY_FAILED", `the output has ${counted(found.length)}, not ${expected.length}`);
  // A reader counts from the first packet, which in Opus comes a few milliseconds before the first sound.
  const moved = expected.findIndex(({ start }, n) => Math.abs(start - (found[n]?.start ?? 0)) > 0.03);
  if (moved >= 0) throw new FleetError("VERIFY_FAILED", `chapter ${moved + 1} is not at its time`);
}

export function withoutLead(chapters: LabelledChapter[]): LabelledChapter[] {
  const [first, second] = chapters;
  return first && !first.title && second?.title ? chapters.slice(1) : chapters;
}

/**
 * Chapters' times in ffmpeg's metadata format. Their titles may go on the command line, where nothing needs escaping.
 * The MP4 muxer leaves out a chapter that has no title at all, so each has an empty one.
 */
export function chapterTimesFile(chapters: Chapter[], { hasTitles = false } = {}): string {
  // ffmpeg takes any backslash before a line's end for an escape, even one that is itself escaped.
  const escaped = (title = "") => title.replace(/[=;#\\\r\n]/g, "\\$&").replace(/\\$/, "\\ ");
  const sections = chapters.map(
    ({ start, end, title }) =>
      `[CHAPTER]\nTIMEBASE=1/1000\nSTART=${milliseconds(start)}\nEND=${milliseconds(end)}\ntitle=${hasTitles ? escaped(title) : ""}\n`,
  );
  return `;FFMETADATA1\n${sections.join("")}`;
}

/**
 * Chapters as Vorbis comments. ffmpeg writes none to FLAC, and 5.1 puts some a second late in Ogg. They must
 * come after every other change to the tags: a name has to follow its time, and a change reorders the list.
 */
export function chapterComments(chapters: PlacedChapter[]): Record<string, string | undefined> {
  const entries = chapters.flatMap(({ start, title, url }, index) => {
    const name = commentName(index);
    return [
      [name, timestamp(start)],
      [`${name}NAME`, title || undefined],
      [`${name}URL`, url || undefined],
    ] as const;
  });
  return Object.fromEntries(entries);
}
