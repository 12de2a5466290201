import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Runner } from "@ffleet/ffmpeg";
import { FleetError, messageOf, type OperatorPreset } from "@ffleet/job";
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

/** Why an operator's preset does not work on this host, if it does not. Only an encode can tell. */
async function tryPreset({ installation, confinement }: Host, { args, extension }: OperatorPreset) {
  const tools = new Runner(installation, {
    ...confinement,
    limits: { timeout: trialSeconds, noProgressTimeout: Infinity },
  });
  const folder = await mkdtemp(join(tmpdir(), "ffleet-trial-"));
  try {
    const output = [...args, "-threads", "1", `trial.${extension}`];
    await tools.ffmpeg(["-v", "error", "-f", "lavfi", "-i", sample, ...output], { cwd: folder });
    return undefined;
  } catch (error) {
    const stderr = error instanceof FleetError && error.code === "FFMPEG_FAILED" ? error.stderr : undefined;
    if (stderr && wantsOtherInput.test(stderr)) return undefined;
    // ffmpeg's first complaint is the cause, and its last only says that it gives up.
    return stderr?.split("\n")[0]?.replace(/ @ 0x\w+/g, "") || messageOf(error);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Which of the operator's presets have worked on this host. One that has stays proved: a bad input must not undo it. */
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
    await pMap(open, tryOne, { concurrency });
  }
}
