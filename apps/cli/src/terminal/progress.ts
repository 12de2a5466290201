import { basename } from "node:path";
import { hasEnded, type Job } from "@ffleet/job";
import { duration, percent } from "./job-text.ts";
import { fit, plain } from "./text.ts";

const barWidth = 20;
const frameMs = 100;

function bar(fraction: number): string {
  const filled = Math.round(fraction * barWidth);
  return `${"█".repeat(filled)}${"░".repeat(barWidth - filled)} ${percent(fraction).padStart(4)}`;
}

/** Estimates the time left from the progress made in the time spent. */
class Estimate {
  #first: { at: number; fraction: number } | undefined;

  timeLeft(fraction: number): string {
    const now = performance.now();
    this.#first ??= { at: now, fraction };
    const gained = fraction - this.#first.fraction;
    return gained > 0 ? `${duration((((now - this.#first.at) / 1000) * (1 - fraction)) / gained)} left` : "";
  }
}

/** Draws `frame` again and again, if stderr is a terminal. */
function startFrames(frame: () => string) {
  if (!process.stderr.isTTY) return undefined;
  // A terminal that was never given a size, as under `script` or in CI, says 0, and nothing would be drawn.
  process.stderr.columns ||= 80;
  process.stderr.rows ||= 24;
  // Other runs need not wait for it to load.
  const { createLogUpdate } = require("log-update") as typeof import("log-update");
  const draw = createLogUpdate(process.stderr, { showCursor: true });
  const timer = setInterval(() => draw(frame()), frameMs);
  return {
    clear: () => draw.clear(),
    stop() {
      clearInterval(timer);
      draw.clear();
    },
  };
}

function line(name: string, fraction: number, note: string): string {
  const width = process.stderr.columns - 1;
  const nameWidth = Math.min(40, Math.max(10, width - barWidth - 30));
  return fit(`${fit(plain(name), nameWidth)} ${bar(fraction)}  ${plain(note)}`, width);
}

/** Shows one bar for as long as `work` lasts. */
export async function withBar<T>(
  name: string,
  work: (onProgress: (fraction: number) => void) => Promise<T>,
): Promise<T> {
  const estimate = new Estimate();
  let done = 0;
  const frames = startFrames(() => line(name, done, done > 0 ? estimate.timeLeft(done) : ""));
  return work((fraction) => (done = fraction)).finally(() => frames?.stop());
}

/** A bar for each job under way and one for the batch, on stderr when that is a terminal. */
export class ProgressBars {
  readonly #total: number;
  readonly #underWay = new Map<string, { job: Job; estimate: Estimate; timeLeft: string }>();
  readonly #estimate = new Estimate();
  readonly #frames = startFrames(() => this.#lines().join("\n"));
  #ended = 0;
  #skipped = 0;
  #waitingReason = "";

  constructor(total: number) {
    this.#total = total;
  }

  update(job: Job): void {
    const before = this.#underWay.get(job.id);
    if (job.state === "running" || job.state === "suspended") {
      const estimate = before?.job.state === "running" ? before.estimate : new Estimate();
      this.#underWay.set(job.id, { job, estimate, timeLeft: estimate.timeLeft(job.progress) });
    } else this.#underWay.delete(job.id);
    if (hasEnded(job)) this.#ended += 1;
    if (job.result?.action === "skip") this.#skipped += 1;
    this.#waitingReason = job.waitingReason ?? this.#waitingReason;
  }

  /** Makes way for other output until the next frame. */
  clear(): void {
    this.#frames?.clear();
  }

  stop(): void {
    this.#frames?.stop();
  }

  #lines(): string[] {
    const { rows } = process.stderr;
    const jobs = [...this.#underWay.values()];
    const done = this.#ended + jobs.reduce((sum, { job }) => sum + job.progress, 0);
    // Outputs that were already there say nothing about the pace.
    const timeLeft = this.#estimate.timeLeft(
      (done - this.#skipped) / Math.max(1, this.#total - this.#skipped),
    );
    const bars = jobs.slice(0, Math.max(1, rows - 3)).map(({ job, timeLeft }) => {
      const pace = [job.priority === "urgent" && "urgent", job.speed && `${job.speed}x`, timeLeft];
      const note = job.state === "suspended" ? "suspended" : pace.filter(Boolean).join("  ");
      return line(basename(job.input || job.output), job.progress, note);
    });
    const note = jobs.length > 0 ? timeLeft : this.#waitingReason;
    return [...bars, line(`${this.#ended} of ${this.#total} done`, done / this.#total, note)];
  }
}
