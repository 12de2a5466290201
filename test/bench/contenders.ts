import { mkdirSync } from "node:fs";
import { execa } from "execa";
import { cores } from "../support/machine.ts";
import type { Rig } from "../support/rig.ts";

export const quietFfmpeg = "ffmpeg -nostdin -v error -y";

/** The settings of the `audio` preset for stereo, as a careful person would write them. */
export const aac = "-c:a aac -aac_coder fast -b:a 192k -ar 48000";

export function threaded(threads: number) {
  return `${quietFfmpeg} -filter_threads ${threads} -threads ${threads} -i "$in" -threads ${threads}`;
}

/** The settings of the `web` preset. */
export const x264 = `-c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p -fps_mode vfr ${aac} -movflags +faststart "$out.mp4"`;

/** To -16 LUFS and AAC, with these options for the coder. */
export function twoPassLoudnorm(coder: string) {
  const filter = "loudnorm=I=-16:TP=-1.5:LRA=11";
  const toOptions = `sed -nE 's/.*"input_(i|tp|lra|thresh)" : "(.*)".*/:measured_\\1=\\2/p' | tr -d '\\n'`;
  return `measured=$(${threaded(1)} -v info -af ${filter}:print_format=json -f null - 2>&1 | ${toOptions})
    ${threaded(1)} -af ${filter}:linear=true$measured -c:a aac ${coder} -b:a 192k -ar 48000 "$out.m4a"`;
}

/** Runs a shell script for each input, which sees the input as $in and its output, less the extension, as $out. */
export function xargs(inputs: string[], folder: string, script: string, parallel = cores) {
  mkdirSync(folder, { recursive: true });
  const each = `in=$1; name=\${in##*/}; out=$0/\${name%.*}; ${script}`;
  return execa("xargs", ["-0", "-n1", `-P${parallel}`, "sh", "-c", each, folder], {
    input: inputs.join("\0"),
    detached: true,
  });
}

/** `ffleet run` as a user types it: its time includes starting Node and Redis, verifying and publishing. */
export function ffleetRun(rig: Rig, input: string, folder: string, ...presets: string[]) {
  const flags = presets.flatMap((preset) => ["--preset", preset]);
  const command = rig.start(["run", input, ...flags, "--out", folder, "--json"]);
  const done = command.ended().then(({ exitCode, stderr, records }) => {
    if (exitCode !== 0 || records.some(({ result }) => result.action !== "transcode"))
      throw new Error(stderr);
  });
  return Object.assign(done, { pid: command.pid });
}
