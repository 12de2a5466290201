import { fstatSync, writeFile } from "node:fs";

/** Writes as ffmpeg does, which is to carry on if the reader has gone. `process.stderr` would change the pipe's mode. */
export function write(fd: number, text: string): Promise<void> {
  return new Promise((resolve) => writeFile(fd, text, () => resolve()));
}

/** Aborts when the caller ends the command: by a signal, by `q`, or by killing the script that it started. */
export function watchCaller(scriptPid: number, readsKeys: boolean): AbortSignal {
  const controller = new AbortController();
  const stop = () => controller.abort();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  setInterval(() => process.ppid !== scriptPid && stop(), 200).unref();
  // A file on stdin is a shell loop's list, and reading it would use it up.
  if (readsKeys && !fstatSync(0).isFile()) {
    // In raw mode a key needs no Enter, and Ctrl-C is a key too.
    if (process.stdin.isTTY) process.stdin.setRawMode(true);
    process.stdin
      .on("error", () => {})
      .on("data", (keys) => ["q", "\x03"].includes(String(keys).trim()) && stop());
  }
  return controller.signal;
}
