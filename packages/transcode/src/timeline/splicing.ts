import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Run, RunOptions, Tools } from "@ffleet/ffmpeg";
import { editedChaptersFile, type Source, splice } from "@ffleet/media";

/** Linux allows one argument 128 kB, and Windows a whole command 32. */
const longestArgument = 16_000;

/** Runs a command whose filter graph may have any length. */
export function runGraph(tools: Tools, args: string[], options: RunOptions = {}): Promise<Run> {
  const at = args.indexOf("-filter_complex");
  const graph = args[at + 1] ?? "";
  if (at < 0 || graph.length <= longestArgument) return tools.ffmpeg(args, options);
  const option = tools.installation.isPipelined ? "-/filter_complex" : "-filter_complex_script";
  return tools.ffmpeg(args.toSpliced(at, 2, option, "pipe:0"), { ...options, stdin: graph });
}

/** Tools with which commands can open this source, should it be a timeline. */
export function splicing(tools: Tools, source: Source): Tools {
  if (!source.timeline) return tools;
  return {
    installation: tools.installation,
    relay: tools.relay,
    ready: async () => tools.ready?.(),
    ffprobe: (args, options) => tools.ffprobe(args, options),
    async ffmpeg(command, options = {}) {
      const { args, chapters } = splice(command, source);
      if (chapters && options.cwd) await writeFile(join(options.cwd, editedChaptersFile), chapters);
      // Packets that do not decode are counted for the first input, which the others stand for.
      const onStderr = (line: string) => options.onStderr?.(line.replace(/(stream |ist)#\d+:/, "$1#0:"));
      return runGraph(tools, args, { ...options, onStderr });
    },
  };
}
