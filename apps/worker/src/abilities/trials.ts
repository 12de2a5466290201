import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { proveSandbox, Runner } from "@ffleet/ffmpeg";
import { FleetError, messageOf, type OperatorPreset, operatorCommand } from "@ffleet/job";
import { tryCommand } from "@ffleet/transcode";
import pMap from "p-map";
import type { Host } from "../host.ts";

/** A device that is there answers in a second or two, and one with a broken driver may never. */
const trialSeconds = 10;

/** Some hardware encoders refuse pictures that are smaller than this one. */
const sample =
  "testsrc2=size=512x512:rate=25:duration=0.2,format=yuv420p[out0];sine=r=48000:d=0.2,pan=stereo|c0=c0|c1=c0[out1]";

/** ffmpeg's words for arguments that expect another kind of input than the sample, which is no fault of the host's. */
const wantsOtherInput =
  /matches no streams|does not contain any stream|too big or non positive size|codec not currently supported in container/i;

/** A value for each option that a job must set. */
function sampleOptions({ options = {} }: OperatorPreset) {
  const values = Object.entries(options).map(([name, { type, choices, min, max, default: usual }]) => {
    const sample = {
      string: choices?.[0] ?? "text",
      boolean: true,
      number: min ?? max ?? 1,
      integer: min ?? max ?? 1,
    };
    return [name, usual ?? sample[type]];
  });
  return Object.fromEntries(values);
}

/** ffmpeg's first complaint is the cause, and its last only says that it gives up. */
export function complaintOf(error: unknown): string {
  const lines =
    (error instanceof FleetError && error.code === "FFMPEG_FAILED" && error.stderr?.split("\n")) || [];
  const line =
    lines.find((line) => /\[(error|fatal)\]/.test(line)) ??
    lines.find((line) => !/\[(info|warning)\]/.test(line));
  return line?.replace(/ @ 0x\w+|\[(error|fatal)\] /g, "") || messageOf(error);
}

/** Lends a trial a folder for its outputs. */
export async function inTrialFolder<T>(trial: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "ffleet-trial-"));
  return trial(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Why an operator's preset does not work on this host, if it does not. Only an encode can tell. */
async function tryPreset({ installation, confinement, storage }: Host, preset: OperatorPreset) {
  // There is no sample for a file that a job chooses.
  if (Object.values(preset.files ?? {}).includes(null)) return undefined;
  const tools = new Runner(installation, {
    ...confinement,
    limits: { timeout: trialSeconds, noProgressTimeout: Infinity },
  });
  const command = operatorCommand(preset, sampleOptions(preset));
  try {
    for (const [name, location] of Object.entries(command.files)) {
      const signal = AbortSignal.timeout(trialSeconds * 1000);
      const { path, url } = await storage.of(location).openSource(location, { signal });
      if (url) return undefined;
      command.files[name] = path;
    }
    await inTrialFolder((folder) =>
      tryCommand(tools, command, { opening: ["-f", "lavfi", "-i", sample], folder }),
    );
    return undefined;
  } catch (error) {
    const stderr = error instanceof FleetError && error.code === "FFMPEG_FAILED" ? error.stderr : undefined;
    if (stderr && wantsOtherInput.test(stderr)) return undefined;
    return complaintOf(error);
  }
}

/** Which of the presets that need a trial have worked on this host. One that has stays proved: a bad input must not undo it. */
export class Trials {
  /** Why each of the others failed, by name. */
  readonly failures = new Map<string, string>();
  readonly #host: Host;
  readonly #proved = new Set<OperatorPreset>();

  /** With `isTrusting`, every preset counts as proved. */
  constructor(host: Host, isTrusting: boolean) {
    this.#host = host;
    for (const preset of host.presets) if (isTrusting || !preset.trial) this.#proved.add(preset);
  }

  get proved(): OperatorPreset[] {
    return this.#host.presets.filter((preset) => this.#proved.has(preset));
  }

  /** Tries those that are not proved yet, so many at a time. */
  async run(concurrency: number): Promise<void> {
    const open = this.#host.presets.filter((preset) => !this.#proved.has(preset));
    const tryOne = async (preset: OperatorPreset) => {
      const failure = await tryPreset(this.#host, preset).catch(messageOf);
      if (failure) return void this.failures.set(preset.name, failure);
      this.failures.delete(preset.name);
      this.#proved.add(preset);
    };
    await this.#offerCommands();
    await pMap(open, tryOne, { concurrency });
  }

  /** A sandbox that does not work leaves the host without the `ffmpeg` preset. It never falls back to trust. */
  async #offerCommands(): Promise<void> {
    const { installation, settings, affinity } = this.#host;
    if (settings.FFLEET_COMMANDS === "off" || installation.commands) return;
    try {
      const isTrusted = settings.FFLEET_COMMANDS === "trusted";
      const sandbox = isTrusted ? undefined : await proveSandbox(installation, settings.FFLEET_SANDBOX_PATHS);
      installation.commands = {
        sandbox,
        canPin: affinity !== undefined,
        maxBytes: settings.FFLEET_COMMAND_OUTPUT,
      };
      this.failures.delete("ffmpeg");
    } catch (error) {
      this.failures.set("ffmpeg", `the sandbox does not work: ${messageOf(error)}`);
    }
  }
}
