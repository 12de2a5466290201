import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type ResolvedOptions } from "@ffleet/job";
import {
  type AudioFiles,
  decodeText,
  fileOf,
  findId3,
  type Id3Labels,
  isRemoved,
  type LabelledChapter,
  mayHaveSeveral,
  parseChapterFile,
  readAtomValues,
  readChapterLinks,
  type Source,
  type Values,
} from "@ffleet/media";
import type { IAudioMetadata } from "music-metadata";
import { inSteps } from "../in-steps.ts";
import { withInput } from "../probe/read-file.ts";
import { probeOption, readOption } from "../probe/read-option.ts";
import { hearPolarities } from "./channels.ts";

/** A tag is held in memory. */
export const mostId3Bytes = 100e6;

/** A CHAP frame, as the tag reader gives it. */
interface ChapterFrame {
  info: { startTime: number; endTime: number };
  frames: Map<string, unknown>;
}

function chapterOf({ info, frames }: ChapterFrame): LabelledChapter {
  const [title] = [frames.get("TIT2")].flat();
  const { url } = Object(frames.get("WXXX"));
  const { data } = Object(frames.get("APIC"));
  const isPicture =
    data instanceof Uint8Array && /^(ffd8ff|89504e)/.test(Buffer.from(data.subarray(0, 3)).toString("hex"));
  return {
    start: info.startTime / 1000,
    end: info.endTime / 1000,
    title: typeof title === "string" ? title.replaceAll("\0", " ") : undefined,
    url: typeof url === "string" ? url.replaceAll("\0", "") : undefined,
    picture: isPicture ? data : undefined,
    namesPicture: data !== undefined && !isPicture,
  };
}

/** The texts of a tag's frames. */
function valuesOf({ native }: IAudioMetadata): Values {
  const values: Values = new Map();
  for (const { id, value } of Object.values(native).flat())
    if (typeof value === "string") (values.get(id) ?? values.set(id, []).get(id))?.push(value.trim());
  return values;
}

function tagsOf(parsed: IAudioMetadata): Id3Labels["tags"] {
  const { common, native } = parsed;
  const { title, album, copyright, track } = common;
  // Before version 2.4 the reader splits names at slashes, as in AC/DC.
  const all = (...ids: string[]) =>
    ids.flatMap((id) => valuesOf(parsed).get(id) ?? []).join(native["ID3v2.4"] ? ";" : "/");
  const tags = {
    title,
    artist: all("TPE1", "TP1"),
    album,
    album_artist: all("TPE2", "TP2"),
    copyright,
    track: track.no && [track.no, track.of].filter(Boolean).join("/"),
    date: common.date ?? common.year,
    genre: common.genre?.join(";"),
    composer: all("TCOM", "TCM"),
    comment: common.comment?.find(({ descriptor }) => !descriptor)?.text,
    description: common.description?.[0],
    lyrics: common.lyrics?.[0]?.text,
  };
  const entries = Object.entries(tags).filter(([, value]) => value);
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value).replaceAll("\0", " ")]));
}

type OwnLabels = Pick<AudioFiles, "id3" | "values" | "links">;

async function readId3(tools: Tools, { path, facts }: Source): Promise<OwnLabels> {
  const isInChunk = ["wav", "aiff"].includes(facts.container);
  const isNeeded = isInChunk || facts.chapters.length > 0;
  const mayHaveValues = ["mp3", "aac"].includes(facts.container) && !Object.keys(facts.tags).every(isRemoved);
  if (!isNeeded && !mayHaveValues) return {};
  const bytes = await withInput(tools, path, async (read, size) => {
    const tag = await findId3(read, size);
    if (!tag) return undefined;
    if (tag.length <= mostId3Bytes) return read(tag.at, Math.min(tag.length, size - tag.at));
    throw new FleetError("INPUT_UNREADABLE", `the input's ID3 tag is over ${mostId3Bytes / 1e6} MB`);
  });
  if (!bytes) return {};
  const { parseBuffer } = await import("music-metadata");
  // Of a damaged tag, what ffmpeg has read is kept.
  const parsed: IAudioMetadata | undefined = await parseBuffer(bytes, "audio/mpeg").catch(() => undefined);
  if (!parsed) return {};
  const frames = Object.values(parsed.native)
    .flat()
    .filter(({ id }) => id === "CHAP");
  const chapters = frames.map(({ value }) => chapterOf(value as ChapterFrame));
  const id3 = {
    tags: isInChunk ? tagsOf(parsed) : {},
    chapters: chapters.length < facts.chapters.length ? [] : chapters,
  };
  return { id3, values: valuesOf(parsed) };
}

async function readAtoms(tools: Tools, { path, facts: { chapters, tags } }: Source): Promise<OwnLabels> {
  const hasValues = mayHaveSeveral(tags);
  if (chapters.length === 0 && !hasValues) return {};
  return withInput(tools, path, async (read, size) => ({
    links: chapters.length > 0 ? await readChapterLinks(read, size, chapters.length) : undefined,
    values: hasValues ? await readAtomValues(read, size, tags) : undefined,
  }));
}

type Options = ResolvedOptions<"audio" | "podcast">;

async function readChapters(
  tools: Tools,
  chapters: Options["chapters"],
): Promise<Pick<AudioFiles, "chapters" | "guessed">> {
  if (chapters === undefined) return {};
  if (typeof chapters === "string") {
    const bytes = await readOption(tools, chapters, { name: "the chapter file", maxMegabytes: 4 });
    const { text, guessed } = await decodeText(bytes);
    return { chapters: await parseChapterFile(text, (steps) => inSteps(steps, tools)), guessed };
  }
  const images = new Map<string | undefined, Source>();
  for (const { image } of chapters) {
    if (image && !images.has(image)) images.set(image, await probeOption(tools, image, "a chapter's image"));
  }
  return { chapters: chapters.map((chapter) => ({ ...chapter, image: images.get(chapter.image) })) };
}

export async function readAudioFiles(tools: Tools, options: Options, source: Source): Promise<AudioFiles> {
  const file = fileOf(source);
  const own = await (file.facts.container === "mov" ? readAtoms : readId3)(tools, file);
  const files: AudioFiles = { ...own, ...source.timeline?.ends };
  for (const name of ["cover", "intro", "outro"] as const) {
    const path = options[name];
    if (path !== undefined) files[name] = await probeOption(tools, path, `the ${name}`);
  }
  Object.assign(files, await readChapters(tools, options.chapters));
  return { ...files, polarities: await hearPolarities(tools, options, source, files) };
}
