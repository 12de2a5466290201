/** x264's names, fastest first. */
export const speeds = [
  "ultrafast",
  "superfast",
  "veryfast",
  "faster",
  "fast",
  "medium",
  "slow",
  "slower",
  "veryslow",
] as const;

export type Speed = (typeof speeds)[number];

export const videoCodecs = ["h264", "hevc", "av1"] as const;

export type VideoCodec = (typeof videoCodecs)[number];

/** Megabytes that do not depend on size; then megabytes, and CPU-seconds a frame, for each megapixel. */
export interface EncoderCost {
  fixed: number;
  base: number;
  perThread: number;
  cpu: number;
}

export const qualities = ["high", "medium", "low"] as const;

/** The static data of HDR10. */
export interface Hdr {
  /** The x and y of green, blue, red and white, and then the highest and the lowest luminance in nits. */
  display?: number[];
  /** The brightest pixel, and the brightest frame's average, in nits. */
  light?: number[];
}

/** As both encoders spell it, each in its own units. */
function masteringDisplay(
  display: number[],
  colour: (xy: number) => unknown,
  light: (nits: number) => unknown,
): string {
  const pair = (n: number) => display.slice(2 * n, 2 * n + 2).map(n < 4 ? colour : light);
  return ["G", "B", "R", "WP", "L"].map((name, n) => `${name}(${pair(n).join()})`).join("");
}

/** All that ffleet knows of one of ffmpeg's video encoders. */
export interface VideoEncoder {
  name: string;
  /** What MP4 and a playlist's CODECS call its streams. */
  tag: string;
  crf: { usual: number; highest: number };
  options(wish: { speed: Speed; crf: number }): Record<string, string | number>;
  /** The option that takes its own list of key=value parameters. The fields below are items for that list. */
  parametersOption: string;
  /** The bits that it needs for a picture, against H.264. */
  bits: number;
  /** Tells it the frame rate, from which it chooses a level. Of uneven video, ffmpeg would give it the clock's. */
  rate(framesASecond: number): string;
  /** Keeps it to a number of threads, where -threads does not. */
  threads?(count: number): string;
  /** Absent where frames are stored in the order in which they are shown anyway. */
  noBFrames?: string;
  /** Keyframes only at the set interval, and none that needs an earlier frame. */
  fixedKeyframes: string;
  /** Headers that depend on neither the content nor the thread count, so that ranges can share them. */
  stitchable?: string;
  /** For a range that is not the first of its stream. */
  continuing?: string;
  /** The most frames that it puts between two keyframes, if that can be set as `keyint`. */
  usualKeyframeInterval?: number;
  /** Passes on HDR10's data, which ffmpeg 5 does not do by itself. */
  hdr?(data: Hdr): string;
  /**
   * The CRFs among which `shrink` searches, and the decibels of SSIM that a step usually costs. Each quality has a
   * highest, because SSIM does not see the bands and blotches that a higher one makes in smooth or dark pictures.
   */
  search?: { lowest: number; highest: Record<(typeof qualities)[number], number>; slope: number };
  cost: EncoderCost;
}

/** SVT-AV1's presets, for x264's speeds from ultrafast to veryslow. */
const av1Presets = [12, 11, 10, 9, 8, 7, 6, 5, 4];

/**
 * Current versions of SVT-AV1 read `lp` as a level from 1 to 6, and these are the most cores for which they choose
 * each lower level themselves. Early versions read it as a count of cores, which a level never exceeds.
 */
const av1LevelCores = [1, 2, 5, 11, 23];

export const videoEncoders: Record<VideoCodec, VideoEncoder> = {
  h264: {
    name: "libx264",
    tag: "avc1",
    crf: { usual: 23, highest: 51 },
    options: ({ speed, crf }) => ({ preset: speed, crf }),
    parametersOption: "x264-params",
    bits: 1,
    rate: (rate) => `fps=${Math.round(rate * 1000)}/1000`,
    noBFrames: "bframes=0",
    fixedKeyframes: "scenecut=0:open-gop=0",
    stitchable: "stitchable=1",
    // x264 gives each keyframe but a stream's first 1.4 times the bits. Without them, quality dips at every cut.
    continuing: "zones=0,0,b=1.4",
    usualKeyframeInterval: 250,
    cost: { fixed: 10, base: 55, perThread: 13, cpu: 0.03 },
  },
  hevc: {
    name: "libx265",
    tag: "hvc1",
    crf: { usual: 28, highest: 51 },
    // Safari plays HEVC only under the hvc1 tag.
    options: ({ speed, crf }) => ({ preset: speed, crf, tag: "hvc1" }),
    parametersOption: "x265-params",
    bits: 0.75,
    rate: (rate) => `fps=${Math.round(rate * 1000)}/1000`,
    // Even a pool of one works beside the frame thread, and leaves the process's CPU affinity.
    threads: (count) => `${count === 1 ? "pools=none:frame-threads=1" : `pools=${count}`}:log-level=error`,
    noBFrames: "bframes=0",
    fixedKeyframes: "scenecut=0:open-gop=0",
    // x265 lists its settings in the headers, and uses wavefronts only when it has a pool of threads.
    stitchable: "info=0:wpp=0",
    usualKeyframeInterval: 250,
    hdr: ({ display, light }) =>
      [
        display &&
          `hdr10=1:master-display=${masteringDisplay(
            display,
            (xy) => Math.round(xy * 50_000),
            (nits) => Math.round(nits * 10_000),
          )}`,
        // Left alone, it would state light levels of 0.
        light ? `max-cll=${light.join()}` : display && "cll=0",
      ]
        .filter(Boolean)
        .join(":"),
    search: { lowest: 10, highest: { high: 28, medium: 32, low: 36 }, slope: 0.4 },
    cost: { fixed: 20, base: 140, perThread: 15, cpu: 0.25 },
  },
  av1: {
    name: "libsvtav1",
    tag: "av01",
    crf: { usual: 35, highest: 63 },
    options: ({ speed, crf }) => ({ preset: av1Presets[speeds.indexOf(speed)] ?? 10, crf }),
    parametersOption: "svtav1-params",
    bits: 0.75,
    rate: (rate) => `fps-num=${Math.round(rate * 1000)}:fps-denom=1000`,
    threads: (count) => `lp=${1 + av1LevelCores.filter((most) => count > most).length}`,
    fixedKeyframes: "scd=0",
    hdr: ({ display, light }) =>
      [
        display && `mastering-display=${masteringDisplay(display, Number, Number)}`,
        light && `content-light=${light.join()}`,
      ]
        .filter(Boolean)
        .join(":"),
    search: { lowest: 8, highest: { high: 46, medium: 54, low: 60 }, slope: 0.14 },
    cost: { fixed: 40, base: 170, perThread: 60, cpu: 0.25 },
  },
};

export function videoEncoderNamed(name: string): VideoEncoder | undefined {
  return Object.values(videoEncoders).find((encoder) => encoder.name === name);
}

/** In the order in which a host prefers them. */
export const deviceKinds = ["nvenc", "qsv", "vaapi", "videotoolbox"] as const;

export type DeviceKind = (typeof deviceKinds)[number];

export interface HardwareWish {
  speed: Speed;
  /** On its row's scale, on which lower is better. */
  quality: number;
  node?: string;
  ceiling?: { maxrate: number; bufsize: number };
  /** Whether it keeps to its quality under a ceiling, or aims at a bitrate, which more drivers can do. */
  capping?: "quality" | "bitrate";
}

/** An encoder on a device. No row has run on a real one, so each host proves it before use. */
export interface HardwareEncoder {
  name: string;
  kind: DeviceKind;
  codec: VideoCodec;
  /** From the CPU's frames to those that it takes. */
  filters: string[];
  /** The settings among which a trial searches, and how many of their steps make one of the software's CRF. */
  quality: { lowest: number; first: number; highest: number; perCrf: number };
  /** For a trial to try, in order. */
  cappings: NonNullable<HardwareWish["capping"]>[];
  options(wish: HardwareWish): Record<string, string | number>;
}

const quantiser = { lowest: 10, first: 26, highest: 45, perCrf: 1 };

/** Drivers want a mean bitrate below the ceiling, even where the quality decides. */
const meanUnder = ({ maxrate }: { maxrate: number }) => Math.round(maxrate * 0.6);

const nvenc = (codec: VideoCodec): Omit<HardwareEncoder, "name" | "kind" | "codec"> => ({
  filters: ["format=nv12"],
  quality: quantiser,
  cappings: ["quality"],
  options: ({ speed, quality, ceiling }) => ({
    preset: `p${[2, 3, 4, 4, 5, 5, 6, 7, 7][speeds.indexOf(speed)]}`,
    ...(codec === "h264" && { profile: "high" }),
    // With any other mean bitrate than 0, it would aim at that.
    b: 0,
    rc: "vbr",
    cq: quality,
    ...ceiling,
    // Looking ahead would otherwise add keyframes, at other times in each rung.
    "rc-lookahead": 20,
    "no-scenecut": 1,
  }),
});

const qsv: typeof nvenc = () => ({
  filters: ["format=nv12"],
  quality: quantiser,
  cappings: ["quality", "bitrate"],
  options: ({ speed, quality, ceiling, capping }) => ({
    preset: speeds.indexOf(speed) < speeds.indexOf("veryfast") ? "veryfast" : speed,
    ...(!(ceiling && capping === "bitrate") && { global_quality: quality }),
    ...(ceiling && { b: meanUnder(ceiling), ...ceiling }),
  }),
});

const vaapi: typeof nvenc = (codec) => ({
  filters: ["format=nv12", "hwupload"],
  quality: codec === "av1" ? { lowest: 20, first: 110, highest: 230, perCrf: 4 } : quantiser,
  cappings: ["quality", "bitrate"],
  options: ({ quality, node = "", ceiling, capping }) => ({
    // This is an option of the whole command, which ffmpeg takes at any place.
    vaapi_device: node,
    // A constant quantiser is the one mode that every driver has.
    rc_mode: ceiling ? (capping === "bitrate" ? "VBR" : "QVBR") : "CQP",
    ...(!(ceiling && capping === "bitrate") && { global_quality: quality }),
    ...(ceiling && { b: meanUnder(ceiling), ...ceiling }),
  }),
});

const videotoolbox: typeof nvenc = () => ({
  filters: ["format=nv12"],
  quality: { lowest: 10, first: 42, highest: 75, perCrf: 2 },
  cappings: ["bitrate"],
  // Its own scale rises with the quality, and `maxrate` is reported to hang it.
  options: ({ quality, ceiling }) => ({
    [ceiling ? "b" : "q"]: ceiling ? meanUnder(ceiling) : 100 - quality,
  }),
});

/** H.264 comes first, as most jobs wait for its trial. */
export const hardwareEncoders: HardwareEncoder[] = videoCodecs.flatMap((codec) =>
  deviceKinds
    .filter((kind) => kind !== "videotoolbox" || codec !== "av1")
    .map((kind) => ({
      name: `${codec}_${kind}`,
      kind,
      codec,
      ...{ nvenc, qsv, vaapi, videotoolbox }[kind](codec),
    })),
);

/** By audio format. A WAV's encoder goes by its depth, and every ffmpeg has them all. */
export const audioEncoders = {
  m4a: "aac",
  mp3: "libmp3lame",
  opus: "libopus",
  flac: "flac",
  wav: "pcm_s16le",
};

/** By the format of a picture or an animation. */
export const pictureEncoders = { jpg: "mjpeg", png: "png", gif: "gif", webp: "libwebp" };
