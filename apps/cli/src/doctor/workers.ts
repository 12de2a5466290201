import type { QueueDepth, WorkerInfo } from "@ffleet/job";
import { count } from "../terminal/text.ts";
import { differencesAmong, troublesOf } from "../terminal/worker-text.ts";
import { error, type Finding, ok, warning } from "./finding.ts";
import { hardwareFindings } from "./hardware.ts";

const mend = "fix the cause; the worker then takes those jobs again without a restart";

function checkWorker({ name, state, problem, cores, version, ffmpeg, abilities }: WorkerInfo): Finding {
  if (problem) return error("worker", `${name} is sick: ${problem}`, mend);
  if (state === "paused") return warning("worker", `${name} is paused`, "`ffleet resume`");
  const can = `presets ${abilities.presets.join(", ")}; encoders ${abilities.encoders.join(", ")}`;
  return ok(
    "worker",
    `${name} is ${state}, with ${count(cores, "core")} and ffmpeg ${ffmpeg}; ffleet ${version}; ${can}`,
  );
}

export function checkWorkers(workers: WorkerInfo[], queues: QueueDepth[]): Finding[] {
  const paused = queues.filter(({ paused }) => paused).map(({ priority }) => priority);
  const unroutable = queues.reduce((sum, queue) => sum + queue.unroutable, 0);
  const findings = [
    ...workers.map(checkWorker),
    ...troublesOf(workers).map((trouble) => error("worker", trouble, mend)),
    ...workers.flatMap(({ name, hardware = [] }) => hardwareFindings(hardware, name)),
    // Jobs go only to the hosts that can do them, so a difference is no fault.
    ...differencesAmong(workers).map((difference) => ok("hosts differ", difference)),
  ];
  if (workers.length === 0)
    findings.push(
      warning("worker", "no worker is running", "start one with `ffleet worker --root /path/to/media`"),
    );
  else if (unroutable > 0) {
    const fix = "`ffleet jobs --state waiting --json` says what each needs, as its waitingReason";
    findings.push(warning("routing", `no live worker can do ${count(unroutable, "waiting job")}`, fix));
  }
  if (paused.length > 0)
    findings.push(warning("pause", `${paused.join(", ")} jobs are paused`, "`ffleet resume`"));
  return findings;
}
