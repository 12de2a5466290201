import { join } from "node:path";
import { escapePlaceholders } from "@ffleet/job";
import type { Disk } from "../disk.ts";
import { type FileArguments, type Option, optionValue, splitCommandLine, words } from "./command-line.ts";
import { assertText, Files, pathOf } from "./files.ts";
import { translateInput } from "./inputs.ts";
import { NotAJob, NoWork } from "./not-a-job.ts";
import { translateOption } from "./options.ts";
import { commonFolder, findTarget, pathFrom, type Target, writesManyFiles } from "./outputs.ts";

/** An ffmpeg command as the `ffmpeg` preset takes it, with what the shim must do in ffmpeg's place. */
export interface Translation {
  args: string[];
  files: Files;
  /** The folder for which the job's output stands. A command that writes no file has none. */
  commonFolder?: string;
  /** The real folder of each output. */
  folders: string[];
  /** The files that must not be replaced, from `commonFolder`. */
  guarded: string[];
  /** Where `-progress` goes: a file descriptor or a path. */
  progress?: number | string;
  /** Whether `q` on stdin ends the command. */
  readsKeys: boolean;
  /** What the caller wrote for each name that ffmpeg may print. */
  spellings: Map<string, string>;
}

/** The shim does what these ask for. */
const shimsOwn = words("y n progress stdin nostdin");

/** Options that name a further output. */
const furtherOutputs = words("hls_segment_filename segment_list");

function progressTarget(url: string | undefined): Translation["progress"] {
  if (url === undefined) return undefined;
  if (["-", "pipe:", "/dev/stdout"].includes(url)) return 1;
  if (url === "/dev/stderr") return 2;
  return /^pipe:[1-8]$/.test(url) ? Number(url.at(-1)) : pathOf(url);
}

/** Throws `NotAJob` unless it is certain that the job would do what ffmpeg would do here. */
export function translate(commandLine: string[], disk: Disk): Translation {
  const { files: named, trailing } = splitCommandLine(commandLine);
  if (named.every(({ isInput }) => isInput)) throw new NoWork("it names no output");
  assertText(commandLine.join(" "), "an argument");
  const all = [...named.flatMap(({ options }) => options), ...trailing];
  const has = (option: string) => all.some(({ name }) => name === option);
  if (has("y") && has("n")) throw new NoWork("it has both -y and -n");

  const files = new Files(disk);
  const ofOption = (option: Option): (string | Target)[] => {
    if (shimsOwn.has(option.name)) return [];
    if (furtherOutputs.has(option.name)) return [option.flag, findTarget(option.value ?? "", false, disk)];
    return translateOption(option, files);
  };
  const ofFile = (file: FileArguments): (string | Target)[] => {
    if (file.isInput) return ["-i", translateInput(file, files)];
    if (optionValue(file.options, "f") === "null") return ["-"];
    return [findTarget(file.url, !writesManyFiles(file), disk)];
  };
  const parts = [
    ...named.flatMap((file) => [...file.options.flatMap(ofOption), ...ofFile(file)]),
    ...trailing.flatMap(ofOption),
  ];

  const targets = parts.filter((part) => typeof part !== "string");
  const guarded = has("y") ? [] : targets.filter(({ isGuarded }) => isGuarded);
  const taken = guarded.find(({ exists }) => exists);
  if (taken) throw new (has("n") ? NoWork : NotAJob)(`${taken.url} already exists, and there is no -y`);
  const inputs = new Set(Object.values(files.paths));
  const reread = targets.find(({ folder, name }) =>
    inputs.has(disk.look(join(folder, name))?.realPath ?? ""),
  );
  if (reread) throw new NotAJob(`${reread.url} is also an input`);

  const folder = commonFolder(targets);
  const outputNames = targets.map((target) => [`output/${pathFrom(folder, target)}`, target.url] as const);
  return {
    args: parts.map((part) =>
      typeof part === "string"
        ? escapePlaceholders(part)
        : `{output}/${escapePlaceholders(pathFrom(folder, part))}`,
    ),
    files,
    commonFolder: targets[0] && folder,
    folders: targets.map(({ folder }) => folder),
    guarded: guarded.map((target) => pathFrom(folder, target)),
    progress: progressTarget(optionValue(all, "progress")),
    readsKeys: all.findLast(({ name }) => /^(no)?stdin$/.test(name))?.name !== "nostdin",
    spellings: new Map([...files.spellings, ...outputNames, ["output/", join(folder, "/")]]),
  };
}

/** ffmpeg's log, with the caller's names for its files. ffmpeg quotes them, or begins a line with one. */
export function respell(log: string, spellings: Translation["spellings"]): string {
  const names = [...spellings.keys()].sort((a, b) => b.length - a.length);
  const anyName = names.map((name) => name.replace(/\W/g, "\\$&")).join("|");
  return log.replace(new RegExp(`(?<=^|[ '])(?:${anyName})`, "gm"), (name) => spellings.get(name) ?? name);
}
