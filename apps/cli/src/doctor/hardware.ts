import type { Installation } from "@ffleet/ffmpeg";
import type { HardwareReport } from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import { Hardware } from "@ffleet/worker";
import { type Finding, ok, warning } from "./finding.ts";

/** Jobs succeed without a device, so none of these is an error. `worker` is absent for this machine. */
export function hardwareFindings(reports: HardwareReport[], worker?: string): Finding[] {
  return reports.map(({ name, message, fix }) => {
    const about = worker ? `${name} on ${worker}` : name;
    return fix
      ? warning("hardware", `${about} is not offered: ${message}`, fix)
      : ok("hardware", `${about}: ${message}`);
  });
}

/** Gives this machine's hardware encoders the trials that a worker would. */
export async function checkHardware(settings: Settings, installation: Installation): Promise<Finding[]> {
  const hardware = new Hardware({ settings, installation, confinement: { nice: settings.FFLEET_NICE } });
  await hardware.tryAll();
  return hardwareFindings(hardware.reports);
}
