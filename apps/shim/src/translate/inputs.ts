import { type FileArguments, optionValue } from "./command-line.ts";
import { type Files, pathOf, splitPath } from "./files.ts";
import { translateGraph } from "./filters.ts";
import { NotAJob } from "./not-a-job.ts";
import { isImageSequence } from "./outputs.ts";
import { readToken, whitespace } from "./tokens.ts";

/** The names that the concat demuxer accepts without `-safe 0`. */
const safeName = /^\w[\w.-]*(\/\w[\w.-]*)*$/;

function translateConcatList({ url, options }: FileArguments, files: Files): string {
  // ffmpeg joins each entry to the list's name as if that were a URL.
  if (/[?#]/.test(url)) throw new NotAJob(`it is not clear where the files of ${url} are`);
  const isSafe = !["0", "false"].includes(optionValue(options, "safe") ?? "");
  const [folder] = splitPath(pathOf(url));
  const lines = files.read(pathOf(url)).split(/[\r\n]+/);
  const translated = lines.map((line) => {
    const [, keyword, rest = ""] = /^[ \t]*([^ \t]*)(.*)$/s.exec(line) ?? [];
    if (keyword === "option") throw new NotAJob(`${url} sets options for its files`);
    if (keyword !== "file") return line;
    const name = readToken(rest, whitespace).token;
    if (isSafe && !safeName.test(name)) throw new NotAJob(`${url} names ${name}, which needs -safe 0`);
    const isRelative = !name.startsWith("/") && pathOf(name) === name;
    return `file ${files.declareMedia(isRelative ? `file:${folder}${name}` : name)}`;
  });
  return files.declareText(url, translated.join("\n"));
}

/** The job gets every file that begins and ends as the pattern does, and ffmpeg chooses among them as it would here. */
function translatePattern(url: string, wildcard: RegExp, files: Files): string {
  const [folder, pattern] = splitPath(pathOf(url));
  if (wildcard.test(folder) || /%%|\\/.test(url))
    throw new NotAJob(`it is not clear which files ${url} names`);
  const parts = pattern.split(wildcard);
  const fits = (name: string) => name.startsWith(parts[0] ?? "") && name.endsWith(parts.at(-1) ?? "");
  return files.declareFolder(folder, fits) + pattern;
}

/** What follows `-i` in the job. */
export function translateInput(input: FileArguments, files: Files): string {
  const { url, options } = input;
  const format = optionValue(options, "f");
  if (format === "lavfi") return translateGraph(url, files);
  if (format === "concat") return translateConcatList(input, files);
  if (url.startsWith("concat:")) {
    const parts = url.slice("concat:".length).split("|");
    return `concat:${parts.map((part) => files.declareMedia(part)).join("|")}`;
  }
  const patternType = optionValue(options, "pattern_type");
  if (patternType === "glob") return translatePattern(url, /[*?[\]{}]/, files);
  if (patternType !== "none" && isImageSequence(input)) return translatePattern(url, /%\d*d/, files);
  return files.declareMedia(url);
}
