import type { ResolvedOptions } from "@ffleet/job";
import { givenPicture } from "../audio/cover.ts";
import type { Source } from "../plan/plan.ts";
import type { PlanContext } from "../plan/streams.ts";
import { levelTags, tagArguments, tagRemovals } from "../plan/tags.ts";
import type { AudioStream, Tags } from "../probe/facts.ts";
import { encodingWarnings } from "../text/decode.ts";
import { fileOf } from "../timeline/timeline.ts";
import {
  chapterTags,
  type LabelledChapter,
  planChapters,
  withCommentLinks,
  withoutLead,
} from "./chapters.ts";
import { planNotes } from "./notes.ts";
import { type Values, withAllValues } from "./several-values.ts";

/** What the source's ID3 tag holds that ffmpeg does not read. */
export interface Id3Labels {
  /** Beside a WAV's INFO list ffmpeg ignores the tag, though only the tag can hold every alphabet. */
  tags: Tags;
  chapters: LabelledChapter[];
}

export interface LabelFiles {
  id3?: Id3Labels;
  /** All values of the source's tags, of which ffmpeg may have read only one. */
  values?: Values;
  /** Those of an MP4's chapters, in their order. */
  links?: (string | undefined)[];
  /** The job's own, from its list or its file. */
  chapters?: (LabelledChapter & { image?: Source })[];
  /** The encoding of its chapter file, where that is a guess. */
  guessed?: string;
}

function chaptersOf({ facts }: Source, tags: Tags, { id3, links, chapters }: LabelFiles): LabelledChapter[] {
  if (chapters) {
    return chapters.map(({ image, ...chapter }) => ({
      ...chapter,
      picture: image && givenPicture(image, "a chapter's image"),
    }));
  }
  if (id3?.chapters.length) return id3.chapters;
  if (facts.container !== "mov") return withCommentLinks(facts.chapters, tags);
  return withoutLead(facts.chapters.map((chapter, n) => ({ ...chapter, url: links?.[n] })));
}

/** The tags and chapters of an audio output. The arguments take the source to be the first input. */
export function planLabels(
  context: PlanContext,
  stream: AudioStream,
  options: ResolvedOptions<"audio" | "podcast">,
  files: LabelFiles,
) {
  const { ledger } = context;
  const source = fileOf(context.source);
  ledger.warnAll(encodingWarnings("the chapter file", files));
  // Ogg keeps a file's tags on its stream.
  const isOgg = source.facts.container === "ogg";
  const own = isOgg ? stream.tags : source.facts.tags;
  const { comment, description, ...plain } = { ...files.id3?.tags, ...options.tags };
  const given = { comment, description, lyrics: files.id3?.tags.lyrics };
  const { changes, id3Notes } = planNotes(own, given, options.format, ledger);
  const stale = Object.keys(own).filter((name) => chapterTags.test(name));
  const tags = [
    ["-map_metadata:g", isOgg ? `0:s:${stream.index}` : "0:g", "-map_chapters", "-1"],
    tagArguments(withAllValues(own, files.values ?? new Map())),
    tagRemovals(own, ledger, "loudness" in options ? levelTags : undefined),
    tagArguments(Object.fromEntries(stale.map((name) => [name, ""]))),
    tagArguments({ ...plain, lyrics: undefined }),
    tagArguments(changes),
  ].flat();
  return { tags, id3Notes, chapters: planChapters(chaptersOf(source, own, files), options.format, context) };
}
