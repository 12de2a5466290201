import { Runner } from "@ffleet/ffmpeg";
import {
  type DeviceKind,
  deviceKinds,
  type HardwareEncoder,
  hardwareEncoders,
  hasCode,
  videoEncoders,
} from "@ffleet/job";
import { countSessions, type Proof, proveDevice } from "@ffleet/transcode";
import type { Host } from "../host.ts";
import { driverFixes, type Fault, seekDevice } from "./devices.ts";
import { complaintOf, inTrialFolder } from "./trials.ts";

export type TrialHost = Pick<Host, "installation" | "confinement" | "settings">;

/** A device that works is never silent for so long, and one with a broken driver may be for ever. */
export const hangSeconds = 15;

const trialSeconds = 120;

/** What consumer NVIDIA cards allow. Other devices have no limit, but gain nothing from more. */
const usualSessions = 8;

/** The encoders that are worth a trial here, best first, and why each other kind of device is not. */
export function candidatesOn({ installation, settings }: TrialHost) {
  const wanted = settings.FFLEET_HARDWARE;
  const faults = new Map<DeviceKind, Fault>();
  const encoders = deviceKinds.flatMap((kind) => {
    if (wanted !== kind && wanted !== "auto") return [];
    // The software encoder is the measure of its quality, and takes over when it fails.
    const listed = hardwareEncoders.filter(
      (row) =>
        row.kind === kind &&
        [row, videoEncoders[row.codec]].every(({ name }) => installation.encoders.has(name)),
    );
    const fix = "point FFMPEG_PATH at a build that has them, and libx264";
    // A kind that is asked for by name is tried even where no device shows.
    const absent = wanted === "auto" ? seekDevice(kind).fault : undefined;
    const fault =
      absent ?? (listed.length === 0 ? { problem: "this ffmpeg lacks its encoders", fix } : undefined);
    if (fault) faults.set(kind, fault);
    return fault ? [] : listed;
  });
  return { encoders: hardwareEncoders.filter((row) => encoders.includes(row)), faults };
}

export type TrialResult = (Proof & { sessions: number }) | Fault;

/** Tries an encoder on each device that may have it. `known` are the sessions that its device has been found to allow. */
export async function tryEncoder(
  { installation, confinement, settings }: TrialHost,
  encoder: HardwareEncoder,
  known: number | undefined,
  onStart: (tools: Runner) => void,
): Promise<TrialResult> {
  const { nodes, fault } = seekDevice(encoder.kind);
  const limits = { timeout: trialSeconds, noProgressTimeout: settings.FFLEET_NO_PROGRESS ?? hangSeconds };
  const tools = new Runner(installation, { ...confinement, limits });
  onStart(tools);
  let failure: unknown;
  for (const node of nodes) {
    try {
      const device = { encoder, node, quality: encoder.quality.first };
      const most = known ? 1 : (settings.FFLEET_HARDWARE_SESSIONS ?? usualSessions);
      const counted = await countSessions(tools, device, most);
      const sessions = known ?? counted;
      return { ...(await inTrialFolder((folder) => proveDevice(tools, device, sessions, folder))), sessions };
    } catch (error) {
      failure ??= error;
    }
  }
  const fix = hasCode(failure, "FFMPEG_FAILED")
    ? (fault?.fix ?? driverFixes[encoder.kind])
    : "update the device's driver";
  return { problem: complaintOf(failure), fix };
}
