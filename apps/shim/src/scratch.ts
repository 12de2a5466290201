import { spawn } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { orElse } from "./or-else.ts";

// The pipe closes however the shim ends, kill -9 included. Only a shim that has tidied up says "done".
const watchdog = `while read -r line; do job=$line; done
[ "$job" = done ] && exit
[ -z "$job" ] || "$1" "$2" cancel "$job"
rm -rf "$0"`;

/** A hidden folder for a job's output, its staging and its receipt. Neither it nor the job outlives the shim. */
export class Scratch {
  readonly #folder: string;
  readonly #watchdog;

  /** `marker` is a file that the job declares, so that a worker with other storage at this path fails it. */
  constructor(folder: string, marker: string) {
    this.#folder = folder;
    const cli = join(import.meta.dirname, "cli.js");
    this.#watchdog = spawn("/bin/sh", ["-c", watchdog, folder, process.execPath, cli], {
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
    this.#watchdog.stdin.on("error", () => {});
    mkdirSync(folder);
    writeFileSync(marker, "This folder holds the output of an ffmpeg command that runs on a fleet.\n");
  }

  holdsJob(id: string): void {
    this.#watchdog.stdin.write(`${id}\n`);
  }

  /** If the job may still be in the queue, the watchdog tries once more to cancel it. */
  remove(hasJobEnded: boolean): void {
    // A worker under another account may have left files that only it can remove. The command has still worked.
    orElse(undefined, () => rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 }));
    this.#watchdog.stdin.end(hasJobEnded ? "done\n" : "");
  }
}
