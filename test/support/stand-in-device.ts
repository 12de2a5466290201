import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";

/** The stand-in's `-cq` is x264's CRF and this much, which a trial has to find out. */
export const qualityOffset = 6;

/**
 * An ffmpeg whose only hardware encoders are h264_nvenc, h264_vaapi and the `more` that are named. They are software
 * underneath, and fail on request. The device allows `sessions` at once, across all processes.
 */
export function standInDevice(folder: string, { sessions = 8, more = "none" } = {}) {
  const own = join(folder, "device");
  mkdirSync(own);
  const real = which.sync("ffmpeg");
  const script = String.raw`#!/bin/bash
[ "$2" = -codecs ] && { '${real}' "$@" | sed -E 's/\w+_(nvenc|vaapi|qsv|videotoolbox) ?//g'; printf ' .EV... %s x\n' h264_nvenc h264_vaapi ${more}; exit; }
case "$*" in *_nvenc*|*_vaapi*) ;; *) exec '${real}' "$@";; esac
read -r mode < '${own}/mode'
args=() wanted=0
while [ $# -gt 0 ]; do
  case "$1 $2" in
    -c:*\ h264_*) args+=("$1" libx264 "-preset@{1#-c}" veryfast "-sc_threshold@{1#-c}" 0); wanted=$((wanted + 1)); shift;;
    -c:*\ hevc_*) args+=("$1" libx265 "-preset@{1#-c}" ultrafast "-x265-params@{1#-c}" scenecut=0:open-gop=0:bframes=0:info=0:pools=none:log-level=error); wanted=$((wanted + 1)); shift;;
    -cq:*) args+=("-crf@{1#-cq}" $(($2 - ${qualityOffset}))); shift;;
    -global_quality:*) args+=("-qp@{1#-global_quality}" "$2"); shift;;
    -rc_mode:*\ QVBR) echo '[h264_vaapi @ 0x1] [error] Driver does not support QVBR RC mode' >&2; exit 1;;
    -preset:*\ p?|-rc:*|-rc_mode:*|-rc-lookahead:*|-no-scenecut:*|-vaapi_device:*|-b:v:*\ 0) shift;;
    *) filter=format=yuv420p
       [ "$mode" = garbles ] && filter=vflip,shuffleplanes=0:2:1
       argument=@{1//,hwupload/}
       args+=("@{argument//format=nv12/$filter}");;
  esac
  shift
done
for n in $(seq ${sessions}); do
  [ $wanted -gt 0 ] && exec {lock}> '${own}/session'$n && flock -n $lock && wanted=$((wanted - 1))
done
[ $wanted -gt 0 ] && mode=refuses
echo "$mode" >> '${own}/log'
case $mode in
  refuses) echo '[h264_nvenc @ 0x1] [error] OpenEncodeSessionEx failed: out of memory (10)' >&2; exit 1;;
  hangs) exec sleep 600;;
  waits) while [ "$(< '${own}/mode')" = waits ]; do sleep 0.05; done;;
  dies) '${real}' -t 0.4 "@{args[@]}"; echo '[h264_nvenc @ 0x1] [error] the device is lost' >&2; exit 1;;
  dies-later) echo dies > '${own}/mode';;
esac
exec '${real}' "@{args[@]}"
`;
  writeFileSync(join(own, "ffmpeg"), script.replaceAll("@{", "${"), { mode: 0o755 });
  /** Sets how it behaves from now on, and forgets its runs so far. */
  function behave(mode: "works" | "waits" | "dies" | "dies-later" | "hangs" | "garbles") {
    writeFileSync(join(own, "log"), "");
    writeFileSync(join(own, "mode"), `${mode}\n`);
  }
  behave("works");
  return {
    env: { FFMPEG_PATH: join(own, "ffmpeg"), FFLEET_HARDWARE: "nvenc" },
    behave,
    /** How each run that has used it went. */
    runs: () => readFileSync(join(own, "log"), "utf8").split("\n").filter(Boolean),
  };
}
