import type { Job, Result, Usage } from "@ffleet/job";
import { presetsNeeded } from "@ffleet/job";
import bytes from "bytes";
import prettyMs from "pretty-ms";
import { pad, shellLine } from "./text.ts";

export function percent(fraction: number): string {
  return `${Math.floor(fraction * 100)}%`;
}

export function duration(seconds: number): string {
  return prettyMs(Math.max(1, Math.round(seconds)) * 1000, { unitCount: 2 });
}

export function size(amount: number): string {
  return bytes(amount, { decimalPlaces: 1 }) ?? "";
}

/** Such as "1.2GB of 3GB (40%)". */
export function savingText(saved: number, before: number): string {
  return `${size(saved)} of ${size(before)} (${percent(saved / before)})`;
}

export function usageText({ cpuSeconds, inputSeconds, inputBytes, outputBytes }: Usage): string {
  return `${cpuSeconds.toFixed(1)} CPU s, ${inputSeconds.toFixed(1)} s of media, ${size(inputBytes)} in, ${size(outputBytes)} out`;
}

function resultText({ action, reason, bytes, width, height, loudness, shrink }: Result): string {
  if (reason) return `kept: ${reason}`;
  const facts = [action === "skip" ? "already there" : action, size(bytes)];
  if (width) facts.push(`${width}x${height}`);
  if (loudness) facts.push(`${loudness.before} to ${loudness.after} LUFS`);
  if (shrink && action !== "skip")
    facts.push(
      `CRF ${shrink.crf}`,
      `SSIM ${shrink.score}`,
      `saved ${savingText(shrink.savedBytes, bytes + shrink.savedBytes)}`,
    );
  return facts.join(", ");
}

/** A line for each of a job's `outputs`, with its result once it is published. */
function outputLines({ outputs = {}, results = {} }: Job): string[] {
  return Object.entries(outputs).map(([name, { output }]) => {
    const result = Object.hasOwn(results, name) ? results[name] : undefined;
    return `${name}: ${output}${result ? ` (${resultText(result)})` : ""}`;
  });
}

function outcome(job: Job): string {
  const target = job.outputs ? Object.keys(job.outputs).join(", ") : job.output;
  if (job.result && job.outputs) return `${job.input} -> ${target}`;
  if (job.result) return `${job.result.reason ? job.input : job.output} (${resultText(job.result)})`;
  if (job.error) return `${job.input || job.output}: ${job.error.code}: ${job.error.message}`;
  return `${job.input} -> ${target}${job.state === "waiting" ? "" : ` (${percent(job.progress)})`}`;
}

/** A job in a list. It starts with the id, for `cut` and `awk`. */
export function jobLine(job: Job): string {
  return [job.id, pad(job.state, 9), pad(job.priority, 10), outcome(job)].join("  ");
}

/** A job that has ended, with its warnings. */
export function endLines(job: Job, { withId }: { withId: boolean }): string[] {
  const warnings = (job.result?.warnings ?? []).map(({ message }) => `  warning: ${message}`);
  const outputs = outputLines(job).map((line) => `  ${line}`);
  return [withId ? jobLine(job) : `${pad(job.state, 9)}  ${outcome(job)}`, ...outputs, ...warnings];
}

export function jobDetails(job: Job): string[] {
  const { error, result } = job;
  const isSingle = !job.outputs;
  const unlessEmpty = (value: object) => Object.keys(value).length > 0 && JSON.stringify(value);
  const isUnderWay = job.state === "running" || job.state === "suspended";
  const fields: [string, string | false | undefined][] = [
    ["id", job.id],
    ["state", isUnderWay ? `${job.state}, ${percent(job.progress)}` : job.state],
    ["why", job.waitingReason],
    ["priority", job.priority],
    ["tenant", job.tenant],
    ["preset", presetsNeeded(job).join(", ")],
    ["options", isSingle && unlessEmpty(job.options)],
    ["input", job.input],
    ...(isSingle ? [job.output] : outputLines(job)).map((line): [string, string] => ["output", line]),
    ["preview", job.preview],
    ["groups", job.groups.join(", ")],
    ["key", job.key],
    ["meta", unlessEmpty(job.meta)],
    ["worker", job.worker],
    ["attempts", String(job.attempts)],
    ["preempted", job.preemptions > 0 && String(job.preemptions)],
    ["usage", job.usage.cpuSeconds > 0 && usageText(job.usage)],
    ["created", job.createdAt],
    ["started", job.startedAt],
    ["finished", job.finishedAt],
    ["result", isSingle && result && resultText(result)],
    ["sha256", isSingle && result?.sha256],
    ...(result?.warnings ?? []).map(({ code, message }): [string, string] => [
      "warning",
      `${code}: ${message}`,
    ]),
    ["error", error && `${error.code}: ${error.message}`],
    ["command", error?.command && shellLine(error.command)],
    ...(error?.stderr ?? "").split("\n").map((line): [string, string] => ["stderr", line]),
  ];
  return fields.flatMap(([name, value]) => (value ? `${pad(name, 9)}  ${value}` : []));
}
