import { readdir, readFile, stat } from "node:fs/promises";
import { join, parse } from "node:path";
import { isVideoName } from "@ffleet/folders";
import { FleetError } from "@ffleet/job";
import { decodeText, type Labelled, readCues, webVtt } from "@ffleet/transcode";
import { isPlainFile } from "../serving.ts";
import { languageIn } from "./languages.ts";

const mostBytes = 20 * 2 ** 20;

/** A file of subtitles that lies beside a video and is named after it. */
export interface SubtitleFile extends Labelled {
  path: string;
}

/** What `Name.fr.forced.srt` says of itself, where the video is `Name.mkv`. Undefined for any other file. */
export function readSubtitleName(stem: string, file: string): Omit<SubtitleFile, "path"> | undefined {
  const [name, opening] = [file.normalize(), stem.normalize()];
  if (name.slice(0, opening.length).toLowerCase() !== opening.toLowerCase()) return undefined;
  const [, middle] = /^((?:\.[^.]+){0,3})\.(?:srt|vtt|ass|ssa)$/i.exec(name.slice(opening.length)) ?? [];
  if (middle === undefined) return undefined;
  const words = middle.split(".").filter(Boolean);
  const isFlag = (word: string) => /^(?:forced|sdh|cc|default)$/i.test(word);
  const spoken = words.find((word) => !isFlag(word) && languageIn(word));
  const title = words.filter((word) => word !== spoken && !/^default$/i.test(word)).join(" ");
  const isForced = /\bforced\b/i.test(middle);
  return {
    kind: "subtitle",
    languageTag: spoken && languageIn(spoken),
    tags: { title },
    isDefault: false,
    isForced,
  };
}

export async function findSubtitleFiles(video: string): Promise<SubtitleFile[]> {
  const { dir, name: stem } = parse(video);
  const names = (await readdir(dir).catch((): string[] => [])).sort();
  // `Film.Part2.srt` belongs to `Film.Part2.mkv`, and not to `Film.mkv` beside it.
  const rivals = names
    .filter((name) => isVideoName(name) && name.startsWith(stem))
    .map((name) => parse(name).name)
    .filter((rival) => rival !== stem);
  const found = [];
  for (const name of names) {
    const labels = readSubtitleName(stem, name);
    const path = join(dir, name);
    if (labels && !rivals.some((rival) => readSubtitleName(rival, name)) && (await isPlainFile(path)))
      found.push({ ...labels, path });
  }
  return found;
}

export async function readAsWebVtt({ path }: SubtitleFile): Promise<string> {
  if ((await stat(path)).size > mostBytes)
    throw new FleetError("INPUT_UNREADABLE", "the subtitles are over 20 MB");
  return webVtt(readCues(decodeText(await readFile(path))));
}
