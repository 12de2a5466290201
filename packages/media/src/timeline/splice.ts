import { timelineOption } from "../command/input.ts";
import { chapterTimesFile } from "../labels/chapters.ts";
import type { Source } from "../plan/plan.ts";
import { pictureGraph } from "./picture.ts";
import type { Open, Slice } from "./reads.ts";
import { soundGraph } from "./sound.ts";
import { chaptersWithin, rangeSpan } from "./times.ts";

/** The file in the working folder from which a spliced command takes its chapters. */
export const editedChaptersFile = "edited-chapters.txt";

export interface Spliced {
  args: string[];
  /** The text of the `editedChaptersFile`, if it opens that. */
  chapters?: string;
}

const valueOf = (args: string[], option: string) =>
  args.includes(option) ? args[args.indexOf(option) + 1] : undefined;

/** A timeline's clock is set as ffmpeg sets a file's. */
function sliceOf(opening: string[]): Slice {
  const [from = 0, to = Infinity] = (valueOf(opening, timelineOption) ?? "").split(":").map(Number);
  return {
    from,
    to,
    shift: Number(valueOf(opening, "-itsoffset") ?? 0) - (opening.includes("-copyts") ? 0 : from),
  };
}

/** Moves all that a command does to its first input's streams into filter graphs, which name them as `[0:n]`. */
function gatherGraphs(command: string[]): { graphs: string[]; rest: string[] } {
  const [graphs, rest]: [string[], string[]] = [[], []];
  for (let at = 0; at < command.length; at++) {
    const [option = "", value = "", next = "", filters = ""] = command.slice(at, at + 4);
    if (option === "-filter_complex") graphs.push(value);
    else if (option === "-map" && /^0:\d+$/.test(value)) {
      const isFiltered = next.startsWith("-filter:");
      // A step may be a graph, whose own labels must not meet those of another track's.
      const chain = isFiltered ? filters.replace(/\[(\w+)\]/g, `[$1_at${at}]`) : "";
      graphs.push(`[${value}]${chain}[mapped${at}]`);
      rest.push(option, `[mapped${at}]`);
      if (isFiltered) at += 2;
    } else {
      rest.push(option);
      continue;
    }
    at++;
  }
  return { graphs, rest };
}

/**
 * Feeds a command from a timeline. The command is written as for a file that is its first input, and that input stays
 * for its tags. Its picture and sound then come from further inputs, one for each read, and nothing is written between.
 */
export function splice(command: string[], { timeline, facts }: Source): Spliced {
  const marker = command.indexOf(timelineOption);
  if (!timeline || marker < 0) return { args: command };
  const opening = command.slice(0, marker + 2);
  const slice = sliceOf(opening);
  const { graphs, rest } = gatherGraphs(command.toSpliced(marker, 2));
  const inputs: string[][] = [];
  const given = rest.filter((argument) => argument === "-i").length;
  const opener = (threads = "1"): Open => {
    return (input) => given - 1 + inputs.push(["-threads", threads, ...input]);
  };

  let graph = graphs.join(";");
  /** Gives each use of a stream a copy of what `make` makes. */
  function feed(index: number, prefix: "" | "a", make: (name: string) => string): void {
    const labels: string[] = [];
    graph = graph
      .replaceAll(`[0:${index}][mapped`, `[0:${index}]${prefix}null[mapped`)
      .replaceAll(`[0:${index}]`, () => labels[labels.push(`[t${index}u${labels.length}]`) - 1] ?? "");
    if (labels.length > 0)
      graph = `${make(`t${index}`)},${prefix}split=${labels.length}${labels.join("")};${graph}`;
  }
  const { spans, picture, sounds } = timeline;
  const threads = valueOf(opening, "-threads");
  if (picture)
    feed(picture.stream.index, "", (name) => pictureGraph(spans, picture, slice, name, opener(threads)));
  for (const sound of sounds)
    feed(sound.stream.index, "a", (name) => soundGraph(spans, sound, slice, name, opener()));

  const mapping = rest.findIndex((value, n) => value === "0" && rest[n - 1] === "-map_chapters");
  const moved = chaptersWithin(facts.chapters, rangeSpan({ start: -slice.shift }));
  if (mapping >= 0) rest[mapping] = String(opener()(["-f", "ffmetadata", "-i", editedChaptersFile]));
  const added = [...inputs.flat(), ...(graph ? ["-filter_complex", graph] : [])];
  return {
    args: ["-copyts", ...rest.toSpliced(rest.lastIndexOf("-i") + 2, 0, ...added)],
    ...(mapping >= 0 && { chapters: chapterTimesFile(moved, { hasTitles: true }) }),
  };
}
