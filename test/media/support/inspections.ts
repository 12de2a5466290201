import { statSync } from "node:fs";
import { type Run, Runner, type RunOptions } from "@ffleet/ffmpeg";

type Listener = "onStdout" | "onStderr";

const seen = new Map<string, { run: Run; lines: [Listener, string][] }>();

async function once(args: string[], options: RunOptions, start: (options: RunOptions) => Promise<Run>) {
  if (options.cwd) return start(options);
  const files = args
    .filter((arg) => arg.startsWith("file:"))
    .map((arg) => statSync(arg.slice(5), { throwIfNoEntry: false }));
  const key = JSON.stringify([args, options.stdin, files.map((file) => [file?.size, file?.ctimeMs])]);
  const known = seen.get(key);
  for (const [listener, line] of known?.lines ?? []) options[listener]?.(line);
  if (known) return known.run;

  const lines: [Listener, string][] = [];
  const noting = (listener: Listener) => (line: string) => {
    lines.push([listener, line]);
    options[listener]?.(line);
  };
  const run = await start({
    ...options,
    onStdout: options.onStdout && noting("onStdout"),
    onStderr: noting("onStderr"),
  });
  seen.set(key, { run, lines });
  return run;
}

/**
 * Tools for planning, which writes nothing. Many tests convert one fixture, so where a command has already read a file
 * that is unchanged, what it printed then is played again.
 */
export class Inspector extends Runner {
  override ffmpeg(args: string[], options: RunOptions = {}) {
    return once(args, options, (noting) => super.ffmpeg(args, noting));
  }

  override ffprobe(args: string[], options: RunOptions = {}) {
    return once(args, options, (noting) => super.ffprobe(args, noting));
  }
}
