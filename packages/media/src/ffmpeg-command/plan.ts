import {
  type Command,
  contentTypeOf,
  FleetError,
  makesFolder,
  nameInFolder,
  outputFolder,
  Unsupported,
} from "@ffleet/job";
import { audioCost, videoCost } from "../plan/cost.ts";
import type { Cost, Plan } from "../plan/plan.ts";
import { mainVideo, type PlanContext } from "../plan/streams.ts";
import { tagRemovals } from "../plan/tags.ts";
import { isStill, type MediaFacts, pictureStreams, videoStreams } from "../probe/facts.ts";
import { copiesAll, encodersIn, mayShorten, threadsFlag, valuesOf } from "./flags.ts";

export interface CommandPlan extends Plan {
  kind: "ffmpeg";
  command: Command;
  /** The paths of the files that it opens, by their names in the folder in which it runs. */
  reads: Record<string, string>;
  /** Arguments that come after its own for the output, and so win. */
  overrides: string[];
  /** Its first input is the source, which has been probed, and it makes one file. So the two can be compared. */
  isComparable: boolean;
  /** Nothing in its arguments would make the output shorter than the input. */
  keepsLength: boolean;
  /** Its source is a still picture, or has cover art, whose private metadata must be removed. */
  hasPictures: boolean;
}

/** Of an input that is absent, is not media or has not been probed. */
export const noFacts: MediaFacts = { container: "", start: 0, streams: [], chapters: [], tags: {} };

/** For pictures of unknown size: about what x264 takes by default for 1080p. */
const unknownCost: Cost = {
  maxCores: 8,
  memory: { base: 400 * 2 ** 20, perThread: 16 * 2 ** 20 },
  cpuPerSecond: 5,
};

/** The arguments are not understood, so this assumes a slow encode at the source's size. */
function estimateCost(facts: MediaFacts, args: string[], isAudio: boolean): Cost {
  const base = { ...audioCost([], facts.seconds), cpuPerSecond: 0.5 };
  const stream = mainVideo(videoStreams(facts));
  if (isAudio || copiesAll(args)) return base;
  if (!stream) return facts.streams.length > 0 && valuesOf(args, /^-i$/).length === 1 ? base : unknownCost;
  const encoders = encodersIn(args).join();
  const name = /av1|rav1e/.test(encoders)
    ? "libsvtav1"
    : /265|vpx|vp9/.test(encoders)
      ? "libx265"
      : "libx264";
  const { width, height } = stream;
  const rendition = { width, height, filters: [], encoder: { name, options: {} } };
  return videoCost({ stream, codec: name, filters: [], renditions: [rendition] }, "slow", base);
}

/**
 * A job's own command runs as it is written. An operator's preset also has the care that built-in presets have, as its
 * jobs come from people who did not write it.
 */
export function planCommand({ source, abilities, ledger }: PlanContext, command: Command): CommandPlan {
  const { args, operator } = command;
  const { facts } = source;
  if (!operator && !abilities.commands)
    throw new FleetError(
      "UNSUPPORTED",
      "this worker runs no commands: set FFLEET_COMMANDS (--commands) to sandboxed, and check it with `ffleet doctor`",
    );
  const missing =
    operator &&
    encodersIn(operator.ownArgs.slice(operator.ownArgs.lastIndexOf("-i") + 1)).find(
      (name) => !/^copy$|\{/.test(name) && !abilities.encoders.has(name),
    );
  if (missing)
    throw new Unsupported(`this host's ffmpeg lacks the ${missing} encoder`, [`encoder ${missing}`]);

  const extension = makesFolder(args) ? "" : command.extension;
  const contentType = contentTypeOf(extension || (args.join().includes(".m3u8") ? "m3u8" : ""));
  const inputs = valuesOf(args, /^-i$/);
  const isComparable = inputs[0] === "{input}" && facts.streams.length > 0 && extension !== "";
  const keepsLength = isComparable && inputs.length === 1 && !mayShorten(args);
  const hasPictures = Boolean(operator) && (isStill(facts) || pictureStreams(facts).length > 0);
  // Pictures are stripped in the finished file, which would make Matroska's checksums false.
  const checksums = hasPictures && /^mk[av]$/.test(extension) ? ["-write_crc32", "0"] : [];
  const muxing = operator ? [...tagRemovals(facts.tags, ledger), ...checksums] : [];
  const cost = estimateCost(facts, args, args.includes("-vn") || contentType.startsWith("audio/"));
  const counts = valuesOf(args, threadsFlag).map((count) => Math.floor(Number(count)) || 0);
  // An operator's `-i {input}` reads the source where it is, so a remote one need not be fetched whole.
  const namesInput = args.some(
    (arg, n) => arg.includes("{input}") && !(arg === "{input}" && args[n - 1] === "-i"),
  );
  const files = { ...(source.path && (!operator || namesInput) && { input: source.path }), ...command.files };
  return {
    kind: "ffmpeg",
    action:
      copiesAll(args) && !(operator && facts.streams.some(({ isTrimmed }) => isTrimmed))
        ? "remux"
        : "transcode",
    // It sets the timeout, and a command may loop its input for any time.
    mediaSeconds: keepsLength || (operator && inputs.length === 1) ? facts.seconds : undefined,
    summary: [
      `streams are chosen and encoded by the arguments of ${operator ? `the preset ${operator.name}` : "the job"}`,
    ],
    warnings: operator ? ledger.close().warnings : [],
    cost: {
      ...cost,
      maxCores: command.maxCores ?? (Math.max(0, ...counts) || cost.maxCores),
      isPinned: !operator && abilities.commands?.canPin,
    },
    source,
    audio: [],
    subtitles: [],
    command,
    reads: Object.fromEntries(Object.entries(files).map(([key, path]) => [nameInFolder(key, path), path])),
    overrides: [],
    isComparable,
    keepsLength,
    hasPictures,
    output: { name: extension ? `${outputFolder}/output.${extension}` : outputFolder, contentType, muxing },
  };
}
