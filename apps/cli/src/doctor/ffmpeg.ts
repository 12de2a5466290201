import { findInstallation, type Installation } from "@ffleet/ffmpeg";
import { type BuiltInPreset, messageOf, type OperatorPreset } from "@ffleet/job";
import type { Settings } from "@ffleet/settings";
import { error, type Finding, ok, warning } from "./finding.ts";

/** Encoders and filters, and the jobs that use them. Without `when`, all of the preset's do. */
interface Need {
  encoders?: string[];
  filters?: string[];
  when?: string;
}

const sound: Need[] = [
  { encoders: ["aac"], filters: ["aresample"] },
  { encoders: ["libmp3lame"], when: "format mp3" },
  { encoders: ["libopus"], when: "format opus" },
  { encoders: ["flac"], when: "format flac" },
];

const picture: Need[] = [{ filters: ["scale"] }, { filters: ["bwdif"], when: "interlaced input" }];

const video: Need[] = [
  { encoders: ["libx264", "aac"] },
  { encoders: ["libx265"], when: "codec hevc" },
  { encoders: ["libsvtav1"], when: "codec av1" },
  ...picture,
];

const needs: Record<BuiltInPreset, Need[]> = {
  audio: sound,
  podcast: [...sound, { filters: ["ebur128", "alimiter", "astats"] }],
  web: video,
  hls: video,
  thumbnail: [{ encoders: ["mjpeg"] }, ...picture],
  storyboard: [{ encoders: ["mjpeg"], filters: ["fps", "tile"] }, ...picture],
  waveform: [{ encoders: ["pcm_s8"], filters: ["aresample"] }],
};

const fix =
  "install a full build of ffmpeg, such as Debian's, and point FFMPEG_PATH at it if it is not first on PATH";

function needsOf({ args }: OperatorPreset): Need[] {
  const named = args.filter((_, index) => /^-(c|codec|[avs]codec)(:|$)/.test(args[index - 1] ?? ""));
  return [{ encoders: named.filter((name) => name !== "copy") }];
}

function checkPreset(name: string, list: Need[], installation: Installation): Finding {
  const unmet = list.flatMap(({ encoders = [], filters = [], when }) => {
    const missing = [
      ...encoders.filter((name) => !installation.encoders.has(name)).map((name) => `the ${name} encoder`),
      ...filters.filter((name) => !installation.filters.has(name)).map((name) => `the ${name} filter`),
    ];
    return missing.length > 0
      ? { when, text: `${missing.join(" and ")}${when ? ` (for ${when})` : ""}` }
      : [];
  });
  if (unmet.length === 0) return ok(`preset ${name}`, "ffmpeg has all that it needs");
  const level = unmet.every(({ when }) => when) ? warning : error;
  return level(`preset ${name}`, `ffmpeg lacks ${unmet.map(({ text }) => text).join(", ")}`, fix);
}

export async function checkFfmpeg(settings: Settings, added: OperatorPreset[]): Promise<Finding[]> {
  try {
    const installation = await findInstallation({
      ffmpeg: settings.FFMPEG_PATH,
      ffprobe: settings.FFPROBE_PATH,
    });
    return [
      ok("ffmpeg", `${installation.version} at ${installation.ffmpeg}`),
      ...Object.entries(needs).map(([name, list]) => checkPreset(name, list, installation)),
      ...added.map((preset) => checkPreset(preset.name, needsOf(preset), installation)),
    ];
  } catch (cause) {
    return [
      error(
        "ffmpeg",
        messageOf(cause),
        "install ffmpeg 5.1 or newer (`sudo apt-get install ffmpeg` from Debian 12 or Ubuntu 24.04 on, or `brew install ffmpeg`), or correct FFMPEG_PATH and FFPROBE_PATH",
      ),
    ];
  }
}
