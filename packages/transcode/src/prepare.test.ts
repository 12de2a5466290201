import { resolveRecipe } from "@ffleet/job";
import { parseFacts, withStream } from "@ffleet/media";
import { describe, expect, test } from "vitest";
import { encodeArguments } from "./carry-out.ts";
import { makePlan } from "./prepare.ts";

const h264 = {
  codec_type: "video",
  codec_name: "h264",
  profile: "High",
  width: 1920,
  height: 1080,
  pix_fmt: "yuv420p",
  field_order: "progressive",
  r_frame_rate: "30/1",
  avg_frame_rate: "30/1",
};
const aac = { codec_type: "audio", codec_name: "aac", profile: "LC", sample_rate: "48000", channels: 2 };

/** A host that has everything but what is named. */
function host(...lacks) {
  const all = { has: (name) => !lacks.includes(name) };
  return { configuration: all, encoders: all, decoders: all, filters: all };
}

function plan(preset, options = {}, streams = [h264, aac], { container = "mov", abilities = host() } = {}) {
  const format = { format_name: container, duration: "60" };
  const facts = parseFacts({ format, streams: streams.map((stream, index) => ({ ...stream, index })) });
  return makePlan({ source: { path: "/in", facts }, recipe: resolveRecipe({ preset, options }) }, abilities);
}

const command = (made, threads) => encodeArguments(made, { threads }).join(" ");

describe("web", () => {
  test.for([
    [{}, {}, "copied"],
    [{ sample_aspect_ratio: "1000:999" }, {}, "copied"],
    [{}, { maxHeight: 2160 }, "copied"],
    [{ codec_name: "hevc", profile: "Main" }, { codec: "hevc" }, "copied"],
    [{ codec_name: "hevc", profile: "Main" }, {}, "it is hevc"],
    [{ profile: "High 4:4:4 Predictive" }, {}, "profile"],
    [{ pix_fmt: "yuv420p10le" }, {}, "not 8-bit"],
    [{ color_range: "pc" }, {}, "limited range"],
    [{ color_transfer: "smpte2084" }, {}, "HDR"],
    [{ field_order: "tt" }, {}, "interlaced"],
    [
      { side_data_list: [{ crop_top: 9, crop_bottom: 9, crop_left: 16, crop_right: 16 }] },
      {},
      "1888x1062: its container crops",
    ],
    [{ level: 62 }, {}, "level"],
    [{ sample_aspect_ratio: "4:3" }, {}, "not square"],
    [{}, { maxHeight: 720 }, "at 1280x720"],
    [{}, { crf: 30 }, "a crf is set"],
    [{}, { copy: "never" }, "copy is set to never"],
    [{}, { duration: 5 }, "cut exactly"],
  ])("video with %j and the options %j: %s", ([stream, options, fate]) => {
    expect(plan("web", options, [{ ...h264, ...stream }]).summary[0]).toContain(fate);
  });

  test("an ordinary transcode only holds its frames to the probed form", () => {
    const { source } = plan("web", {}, [h264]);
    const facts = withStream(source.facts, source.facts.streams[0], { changesShape: false });
    const recipe = resolveRecipe({ preset: "web", options: { copy: "never" } });
    const { video } = makePlan({ source: { ...source, facts }, recipe }, host());
    expect(video?.filters).toEqual(["scale=1920:1080", "format=yuv420p", "setsar=1"]);
  });

  test("interlacing goes before scaling, and scaling before tone mapping", () => {
    const stream = { ...h264, field_order: "tt", color_transfer: "arib-std-b67" };
    expect(command(plan("web", { maxHeight: 720 }, [stream]), 1)).toMatch(
      / bwdif.*,scale=.*1280.*720.*tonemap/,
    );
  });

  test.for([
    [{ width: 1080, height: 1920 }, 720, "720x1280"],
    [{ width: 720, height: 576, sample_aspect_ratio: "64:45" }, undefined, "1024x576"],
    [{ width: 720, height: 480, sample_aspect_ratio: "8:9" }, undefined, "640x480"],
    [{ width: 161, height: 121 }, undefined, "160x120"],
    [{}, 481, "854x480"],
  ])("%j under maxHeight %s is %s", ([stream, maxHeight, size]) => {
    const [{ width, height }] = plan("web", { maxHeight }, [{ ...h264, ...stream }]).video.renditions;
    expect(`${width}x${height}`).toBe(size);
  });

  test.for([
    [{}, 2, false],
    [{ sample_rate: "44100" }, 2, false],
    [{ channels: 6, channel_layout: "5.1" }, 6, false],
    [{ channels: 6 }, 6, true],
    [{ channels: 8, channel_layout: "7.1" }, 6, true],
    [{ profile: "HE-AAC" }, 2, true],
    [{ codec_name: "ac3" }, 2, true],
  ])("audio with %j has %i channels; encoded: %s", ([stream, channels, isEncoded]) => {
    const [track] = plan("web", {}, [h264, { ...aac, ...stream }]).audio;
    expect([track.channels, track.encoder !== undefined]).toEqual([channels, isEncoded]);
  });

  test("a language that no track has is a warning", () => {
    expect(plan("web", { audioLanguage: "fr" }).warnings).toMatchObject([{ code: "LANGUAGE_NOT_FOUND" }]);
  });

  test("Dolby Vision without an ordinary base layer is refused", () => {
    expect(() => plan("web", {}, [{ ...h264, side_data_list: [{ dv_profile: 5 }] }])).toThrow("profile 5");
  });
});

describe("hls", () => {
  test.for([
    [1080, {}, [1080, 720, 480, 360]],
    [2160, {}, [1080, 720, 480, 360]],
    [800, {}, [720, 480, 360]],
    [576, {}, [576, 480, 360]],
    [240, {}, [240]],
    [1080, { maxHeight: 480 }, [480, 360]],
    [1080, { heights: [360, 721, 720] }, [720, 360]],
  ])("a source of %i lines with %j has the rungs %j", ([height, options, rungs]) => {
    const { video } = plan("hls", options, [{ ...h264, width: height * 2, height }]);
    expect(video.renditions.map((rung) => rung.height)).toEqual(rungs);
  });

  test.for([1, 2, 3, 4, 8, 16])("its encoders together stay within %i threads", (threads) => {
    const shares = Array.from(command(plan("hls"), threads).matchAll(/-threads:v:\d (\d+)/g), ([, n]) =>
      Number(n),
    );
    expect(shares).toHaveLength(4);
    // Encoders with one thread take turns on ffmpeg's own.
    const pools = shares.filter((share) => share > 1).reduce((sum, share) => sum + share, 0);
    expect(pools + (shares.includes(1) ? 1 : 0)).toBeLessThanOrEqual(threads);
  });
});

describe("threads", () => {
  test.for([
    ["h264", 3, "-threads:v:0 3"],
    ["hevc", 1, "pools=none"],
    ["hevc", 3, "pools=3"],
    ["av1", 1, "lp=1"],
    ["av1", 5, "lp=3"],
    ["av1", 16, "lp=5"],
  ])("%s on %i has %s, and caps the decoder and filters", ([codec, threads, flag]) => {
    const text = command(plan("web", { codec, copy: "never" }), threads);
    expect(text).toContain(flag);
    expect(text).toContain(
      `-filter_threads ${threads} -filter_complex_threads ${threads} -threads ${threads}`,
    );
  });

  test("audio and remuxes use one core, and larger pictures more", () => {
    const cores = (...order) => plan(...order).cost.maxCores;
    expect([cores("podcast"), cores("web")]).toEqual([1, 1]);
    expect(cores("web", { copy: "never" })).toBeGreaterThan(cores("web", { maxHeight: 360 }));
  });

  test("an operator's own thread counts are overridden", () => {
    const args = ["-c:v", "libx265", "-threads", "64", "-x265-params", "pools=64:crf=20"];
    const recipe = resolveRecipe({ preset: "own" }, [{ name: "own", extension: "mkv", args, maxCores: 4 }]);
    const made = makePlan({ source: plan("web").source, recipe }, host());
    expect(command(made, 2)).toMatch(
      /-threads 2 -x265-params pools=64:crf=20:pools=2\S* output\/output.mkv$/,
    );
  });
});

describe("audio", () => {
  const wav = { ...aac, codec_name: "pcm_s16le" };

  test.for([
    [{}, { b: 192_000, aac_coder: "fast" }],
    [{ channels: 1 }, { b: 96_000, aac_coder: "fast" }],
    [{ channels: 6 }, { b: 576_000, aac_coder: "fast" }],
    [{ bitrate: "96k" }, { b: 96_000, aac_coder: "twoloop" }],
    [{ sampleRate: 8000 }, { b: 96_000, aac_coder: "twoloop" }],
  ])("%j is encoded with %j", ([options, expected]) => {
    expect(plan("audio", options, [wav]).audio[0].encoder.options).toEqual(expected);
  });

  test("a bitrate that the signal cannot carry is a warning", () => {
    expect(plan("audio", { bitrate: "900k" }, [wav]).warnings).toMatchObject([{ code: "BITRATE_CHANGED" }]);
  });

  test("soxr resamples where the build has it", () => {
    const text = (abilities) => command(plan("audio", { sampleRate: 44_100 }, [wav], { abilities }), 1);
    expect(text(host())).toContain("soxr");
    expect(text(host("--enable-libsoxr"))).not.toContain("soxr");
  });
});

test.for([
  ["libsvtav1", { codec: "av1" }, h264, "the libsvtav1 encoder"],
  ["bwdif", {}, { ...h264, field_order: "tt" }, "the bwdif filter"],
] as const)("a host without %s says so", ([lack, options, stream, message]) => {
  const refusal = { code: "UNSUPPORTED", message: `this host's ffmpeg lacks ${message}` };
  expect(() => plan("web", options, [stream], { abilities: host(lack) })).toThrow(
    expect.objectContaining(refusal),
  );
});

describe("a decoder that only this host lacks", () => {
  const dts = { ...aac, codec_name: "dts" };
  const hevc = { ...h264, codec_name: "hevc" };

  test.for([
    ["web", [hevc, aac], "hevc"],
    ["thumbnail", [hevc, { ...h264, width: 160, height: 90 }], "hevc"],
    ["hls", [h264, dts, aac], "dts"],
    ["audio", [dts], "dts"],
  ])("sends a %s job to another host", ([preset, streams, lack]) => {
    expect(() => plan(preset, {}, streams, { abilities: host(lack) })).toThrow(
      expect.objectContaining({ code: "UNSUPPORTED", features: ["decoder ".concat(lack)] }),
    );
  });

  test.for([
    ["a further track", [h264, aac, dts], "dts"],
    ["a track that no ffmpeg decodes", [h264, { ...aac, codec_name: "apple_apac" }, aac], "apple_apac"],
  ])("is only a warning for %s", ([, streams, lack]) => {
    expect(plan("web", {}, streams, { abilities: host(lack) }).warnings).toMatchObject([
      { code: "STREAM_DROPPED" },
    ]);
  });
});

test.for([
  ["30/1", {}, [9_000_000, 4_899_000, 2_668_000, 1_732_000]],
  ["60/1", { heights: [720] }, [7_425_000]],
  ["30/1", { heights: [720], codec: "av1" }, [3_674_000]],
  ["30/1", { heights: [1080, 360], maxBitrate: "2M" }, [2_000_000, 385_000]],
])("at %s frames a second and with %j, the rungs' ceilings are %j", ([rate, options, ceilings]) => {
  const { video } = plan("hls", options, [{ ...h264, r_frame_rate: rate, avg_frame_rate: rate }]);
  expect(video.renditions.map(({ ceiling }) => ceiling)).toEqual(ceilings);
});

test.for([
  ["a pair", ["", ""], {}, [[1, 2]]],
  [
    "two pairs",
    ["", "", "", ""],
    {},
    [
      [1, 2],
      [3, 4],
    ],
  ],
  ["a pair stored right first", ["FR", "FL"], {}, [[2, 1]]],
  ["5.1 in film order", ["FL", "mono", "FR", "SL", "SR", "LFE"], {}, [[1, 3, 2, 6, 4, 5]]],
  ["two languages", ["", ""], { language: ["eng", "fra"] }, [undefined, undefined]],
  ["two speakers", ["", ""], { title: ["Host", "Guest"] }, [undefined, undefined]],
  ["two sides", ["", ""], { title: ["Mix Left", "Mix Right"] }, [[1, 2]]],
])("of mono streams that are %s, the channels are joined rightly", ([, layouts, tags, parts]) => {
  const streams = layouts.map((layout, n) => ({
    ...aac,
    codec_name: "pcm_s24le",
    channels: 1,
    channel_layout: layout || undefined,
    tags: Object.fromEntries(Object.entries(tags).map(([name, values]) => [name, values[n]])),
  }));
  expect(plan("web", {}, [h264, ...streams]).audio.map(({ stream }) => stream.parts)).toEqual(parts);
});
