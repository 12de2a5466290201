import { writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import type { Rig } from "./rig.ts";

/** Settings for a worker whose ffmpeg lists no encoder, decoder or filter of this name. */
export function ffmpegWithout(rig: Rig, name: string) {
  const [file, real] = [join(rig.folder, `ffmpeg-without-${name}`), which.sync("ffmpeg")];
  const script = `#!/bin/sh
case "$2" in -codecs|-filters) "${real}" "$@" | sed -E '/^ [^ ]+ +${name} /d; s/ ${name}([ )])/\\1/'; exit;; esac
exec "${real}" "$@"
`;
  writeFileSync(file, script, { mode: 0o755 });
  return { FFMPEG_PATH: file };
}

/** Settings for a worker whose ffmpeg encodes H.264 at so many times real time, so that a test can act while it does. */
export function pacedFfmpeg(rig: Rig, rate: number) {
  const [file, real] = [join(rig.folder, "paced-ffmpeg"), which.sync("ffmpeg")];
  const script = `#!/bin/sh
case "$*" in *libx264*) exec "${real}" -readrate ${rate} "$@";; esac
exec "${real}" "$@"
`;
  writeFileSync(file, script, { mode: 0o755 });
  return { FFMPEG_PATH: file };
}
