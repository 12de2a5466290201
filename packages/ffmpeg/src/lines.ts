import type { Readable } from "node:stream";

const longestLine = 2 ** 16;

/** Unlike readline, it cuts a line short, as a command may write gigabytes without ending one. */
export function readLines(stream: Readable, onLine: (line: string) => void): void {
  let rest = "";
  stream.setEncoding("utf8").on("data", (text: string) => {
    const lines = (rest + text).split(/\r\n|\r|\n/);
    rest = (lines.pop() ?? "").slice(0, longestLine);
    for (const line of lines) onLine(line);
  });
  stream.once("end", () => rest && onLine(rest));
}
