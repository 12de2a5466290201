import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { beep, firstHalf, fixture, flash, picture, tone, x264 } from "./support/fixtures.ts";
import { brightCorner, colourAt, combing, inspect, loudness, onsets } from "./support/inspect.ts";
import { play } from "./support/player.ts";
import { alter, ffmpeg, installation, make, transcode, write } from "./support/workshop.ts";

// Kinds of input that have come out wrong, though ffmpeg exited with 0. drawn.test.ts has those that concern time.

const tiny = (seconds = 1) => picture(seconds, "64x48");
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, -1.1));
const concat = async (name: string, ...paths: Promise<string>[]) =>
  write(name, Buffer.concat(await Promise.all(paths.map((path) => path.then(readFile)))));

describe("time", () => {
  test.for([
    ["h264", { level: expect.toSatisfy((level) => level <= 31) }],
    ["av1", { codec_name: "av1" }],
  ])("a recording on a millisecond clock is told its true rate in %s", async ([codec, expected]) => {
    const uneven = "-vf settb=1/1000,setpts='N*33+mod(N*N*7,13)' -fps_mode passthrough -enc_time_base 1/1000";
    const whole = await make("clock.webm", picture(0.8, "320x180"), uneven, "-c:v libvpx -deadline realtime");
    const input = await alter(whole, "recorder.webm", (bytes) => {
      // Its stated frame duration becomes padding.
      bytes.set([0xec, 0x86], bytes.indexOf(Buffer.from("23e38384", "hex")));
      return bytes;
    });
    const { path } = await transcode(input, "web", { codec });
    expect((await inspect(path)).video).toMatchObject([{ ...expected, nb_frames: "20" }]);
  });

  test("a ladder of slightly uneven frames has their rate, and not the clock's", async () => {
    const uneven =
      "-vf settb=1/600,setpts='N*24+6*eq(mod(N,4),1)' -fps_mode passthrough -enc_time_base 1/600";
    const input = await make("uneven.mp4", tiny(2), uneven, "-video_track_timescale 600 -c:v mpeg4");
    const { path } = await transcode(input, "hls");
    expect(await readFile(join(path, "index.m3u8"), "utf8")).toContain("FRAME-RATE=25.000");
  });

  test.for([
    ["held.gif", "-final_delay 200", "web"],
    ["held.apng", "-final_delay 2", "hls"],
  ])("%s holds its last frame", async ([name, args, preset]) => {
    const { durationSeconds } = await transcode(await make(name, tiny(), "-r 10", args), preset);
    expect(durationSeconds).toBeCloseTo(2.9, 0.6);
  });

  test("a range of Ogg FLAC begins where it was asked to", async () => {
    const input = await make("long.oga", beep(11.5, 12), "-c:a flac");
    const { path, durationSeconds } = await transcode(input, "audio", { start: 11.2, format: "wav" });
    expect([(await onsets(path)).beep, durationSeconds]).toEqual([
      expect.closeTo(0.3, 2),
      expect.closeTo(0.8, 2),
    ]);
  });
});

describe("the picture", () => {
  test.for([
    ["telecine.vob", "telecine,setfield=tff -c:v mpeg2video -q:v 3 -flags +ilme+ildct -top 1"],
    ["telecine.mkv", `telecine=first_field=bottom,setfield=prog ${x264}`],
  ])("%s gets its film's frames back", async ([name, args]) => {
    const input = await make(name, "-f lavfi -i testsrc2=s=320x240:r=24000/1001:d=1.001 -vf", args);
    const { path, warnings } = await transcode(input, "web");
    expect([(await inspect(path)).video[0]?.nb_frames, warnings]).toEqual(["24", []]);
    expect(await combing(path)).toBeLessThan(0.8);
  });

  test("interlacing that nothing flags is found", async () => {
    const combed =
      "-f lavfi -i testsrc2=s=320x240:r=50:d=1 -vf scroll=h=0.02,interlace=scan=bff,setfield=prog";
    const input = await make("unflagged.mp4", combed, x264);
    expect(await combing(input)).toBeGreaterThan(1);
    expect(await combing((await transcode(input, "web")).path)).toBeLessThan(0.8);
  });

  test("credits that roll are not taken for it", async () => {
    const input = await make("rolling.mp4", picture(1), "-vf scroll=v=0.00833", x264);
    expect((await transcode(input, "web")).action).toBe("remux");
  });

  test.for([
    ["turned.webm", "-c:v libvpx -deadline realtime -g 5", "-s 36x64", "-s 64x36"],
    ["aspect.ts", "-c:v mpeg2video -s 64x36", "-aspect 1:1", "-aspect 16:9"],
  ])(
    "%s has the shape that most of it has, and bars around the rest",
    async ([name, codec, first, second]) => {
      const white = (seconds: number) => `-f lavfi -i color=white:s=64x64:d=${seconds},setsar=0`;
      await make(`1-${name}`, white(0.4), codec, first);
      await make(`2-${name}`, white(1.2), codec, second);
      await write("halves.txt", `file 1-${name}\nfile 2-${name}\n`);
      const { path, width, height } = await transcode(
        await make(name, "-f concat -i halves.txt -c copy"),
        "web",
      );
      expect([width, height]).toEqual([64, 36]);
      expect([await colourAt(path, 4, 18), await colourAt(path, 32, 18)]).toEqual([
        near(0, 0, 0),
        near(255, 255, 255),
      ]);
    },
  );

  test.for([
    ["alpha.webm", "-c:v libvpx-vp9 -deadline realtime -pix_fmt yuva420p", "web"],
    ["alpha8.webm", "-c:v libvpx -auto-alt-ref 0 -pix_fmt yuva420p", "thumbnail"],
    ["alpha.mkv", "-c:v ffv1", "web"],
  ])("what lies under the clear pixels of %s is black", async ([name, codec, preset]) => {
    const half = "-f lavfi -i color=s=32x32:d=0.2,format=rgba,geq=r=0:g=255:b=0:a='255*gte(X,16)'";
    const { path } = await transcode(await make(name, half, codec), preset);
    expect([await colourAt(path, 4, 4), await colourAt(path, 28, 4)]).toEqual([
      near(0, 0, 0),
      near(0, 255, 0),
    ]);
  });

  test("a projection is kept", async () => {
    const box = (name: string, ...content: Buffer[]) => {
      const bytes = Buffer.concat([Buffer.from(`size${name}`), ...content]);
      bytes.writeUInt32BE(bytes.length);
      return bytes;
    };
    const projection = box("proj", box("prhd", Buffer.alloc(16)), box("equi", Buffer.alloc(20)));
    const added = box("sv3d", box("svhd", Buffer.alloc(5)), projection);
    const input = await alter(await make("flat.mp4", tiny(), x264), "spherical.mp4", (bytes) => {
      let [at, size] = [bytes.lastIndexOf("moov"), 0];
      for (const name of ["moov", "trak", "mdia", "minf", "stbl", "stsd", "avc1"]) {
        at = bytes.indexOf(name, at);
        size = bytes.readUInt32BE(at - 4);
        bytes.writeUInt32BE(size + added.length, at - 4);
      }
      return Buffer.concat([bytes.subarray(0, at - 4 + size), added, bytes.subarray(at - 4 + size)]);
    });
    const { path } = await transcode(input, "web", { copy: "never" });
    expect(JSON.stringify((await inspect(path)).video)).toContain("equirectangular");
    expect((await transcode(input, "hls")).warnings).toEqual([
      { code: "METADATA_DROPPED", message: expect.stringContaining("spherical") },
    ]);
  });
});

describe("a thumbnail", () => {
  test("of SDR in BT.2020 has its colours", async () => {
    const red = "format=yuv420p10le,lutyuv=y=418:u=417:v=664";
    const tags = "-color_primaries bt2020 -color_trc bt2020-10 -colorspace bt2020nc";
    const input = await make("wide.mkv", tiny(0.2), "-vf", red, tags, "-c:v ffv1");
    expect(await colourAt((await transcode(input, "thumbnail")).path, 4, 4)).toEqual(near(200, 60, 40));
  });

  test("of a photo keeps its ICC profile", async () => {
    const profile = Buffer.from(
      `\xff\xe2\0\x90ICC_PROFILE\0\x01\x01${"mntrRGB XYZ ".padStart(24, "\0").padEnd(128, "\0")}`,
      "latin1",
    );
    const input = await alter(await make("plain.jpg", tiny(), "-frames:v 1"), "p3.jpg", (bytes) =>
      Buffer.concat([bytes.subarray(0, 2), profile, bytes.subarray(2)]),
    );
    expect((await readFile((await transcode(input, "thumbnail")).path)).includes(profile)).toBe(true);
  });

  test.for([
    [2, "top right"],
    [5, "top left"],
    [6, "top right"],
    [7, "bottom right"],
    [8, "bottom left"],
  ] as const)("of a WebP with the EXIF orientation %i is upright", async ([orientation, corner]) => {
    const marked = "-f lavfi -i color=black:s=64x48,drawbox=w=32:h=24:c=white:t=fill -frames:v 1";
    const input = await alter(await make("plain.webp", marked), "turned.webp", (bytes) => {
      const [head, exif] = [
        "565038580a000000080000003f00002f0000",
        `455849461a00000049492a0008000000010012010300010000000${orientation}00000000000000`,
      ].map((hex) => Buffer.from(hex, "hex"));
      const whole = Buffer.concat([bytes.subarray(0, 12), head, bytes.subarray(bytes.indexOf("VP8 ")), exif]);
      whole.writeUInt32LE(whole.length - 8, 4);
      return whole;
    });
    const { path, width } = await transcode(input, "thumbnail");
    expect([width, await brightCorner(path)]).toEqual([orientation > 4 ? 48 : 64, corner]);
  });

  test("of an animated WebP is made, or left to a host that can", async () => {
    const job = transcode(await make("moving.webp", tiny(0.2), "-c:v libwebp_anim"), "thumbnail");
    const refusal = { code: "UNSUPPORTED", message: expect.stringContaining("animated WebP") };
    expect(await job.catch((error) => error)).toMatchObject(
      installation.decoders.has("webp_anim") ? { width: 64 } : refusal,
    );
  });
});

describe("sound", () => {
  test("a narration that is listed first comes second, with its flag", async () => {
    const tracks =
      "-map 0 -map 1 -map 1 -ac:a:1 2 -metadata:s:a language=eng -disposition:a:0 visual_impaired";
    const input = await make("described.ts", tiny(), tone(1), tracks);
    expect((await inspect((await transcode(input, "web")).path)).audio).toMatchObject([
      { channels: 2, disposition: { default: 1, visual_impaired: 0 } },
      { channels: 1, disposition: { default: 0, visual_impaired: 1 } },
    ]);
    const master = await readFile(join((await transcode(input, "hls")).path, "index.m3u8"), "utf8");
    expect(master).toMatch(/DEFAULT=YES,CHANNELS="2",URI.*\n.*DEFAULT=NO.*describes-video/);
  });

  test("a hole in AAC is filled, where it would otherwise be copied", async () => {
    const input = await make("hole.flv", beep(1, 1.5), "-af aselect='not(between(t,0.3,0.8))' -c:a aac");
    const { path } = await transcode(input, "audio");
    expect(Number((await inspect(path)).audio[0]?.nb_frames) * (1024 / 48_000)).toBeCloseTo(1.55, 1);
  });

  test.for([
    ["ac3", 6],
    ["aac", 6],
    ["mp3", 2],
  ] as const)("%s that widens midway has %i channels", async ([format, channels]) => {
    const bare = format === "mp3" ? "-write_xing 0 -id3v2_version 0" : [];
    const parts = [1, channels].map((count) => make(`${count}.${format}`, tone(0.5), `-ac ${count}`, bare));
    const { path, warnings } = await transcode(await concat(`wider.${format}`, ...parts), "audio");
    expect([(await inspect(path)).audio[0]?.channels, warnings]).toEqual([channels, []]);
  });

  test.for([
    ["master.mxf", "web"],
    ["master.mov", "audio"],
  ])("the two mono streams of %s are one stereo track", async ([name, preset]) => {
    const sides = `${tone(1)} -f lavfi -i anullsrc=r=48000:cl=mono:d=1 -map 0 -map 1 -map 2 -c:a pcm_s24le`;
    const { path, warnings } = await transcode(await make(name, tiny(), sides, "-c:v mpeg2video"), preset);
    expect([(await inspect(path)).audio, warnings]).toMatchObject([[{ channels: 2 }], []]);
    const levelOf = async (side: number) => (await loudness(path, { before: `pan=mono|c0=c${side}` })).lufs;
    expect([await levelOf(0), await levelOf(1)]).toEqual([expect.closeTo(-22, -0.5), -70]);
  });

  test.for([
    ["hot.wav", "pcm_f32le", "flac"],
    ["hot.ogg", "libvorbis", "wav"],
  ])("%s goes over full scale, and is lowered before it can clip", async ([name, codec, format]) => {
    const input = await make(name, "-f lavfi -i aevalsrc=1.5*sin(2*PI*440*t):s=48000:d=1 -c:a", codec);
    const { path, codes } = await transcode(input, "audio", { format });
    expect([codes, (await loudness(path)).truePeak]).toEqual([["LEVEL_LOWERED"], expect.closeTo(-1, 0.3)]);
  });
});

describe("subtitles", () => {
  const srt = (lines: Buffer[]) =>
    Buffer.concat(
      lines.flatMap((line, n) => [
        Buffer.from(`${n + 1}\n00:00:00,${n}00 --> 00:00:00,${n}90\n`),
        line,
        Buffer.from("\n\n"),
      ]),
    );
  const textOf = async (path: string) => String(Buffer.from((await ffmpeg(["-i", path], "-f srt -")).stdout));

  test.for([
    ["windows-1252", "und", ["Plain one", "Café two", "Plain three", "Grün four", "Niño five"]],
    ["windows-1251", "rus", ["Привет, как дела?", "Это очень хороший день", "Мы идём домой"]],
    ["utf-8", "und", ["春雨", "é"]],
  ] as const)("cues in %s are all there", async ([encoding, language, lines]) => {
    const table = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, n) => n));
    const bytesOf = (line: string) =>
      encoding === "utf-8"
        ? Buffer.from(line)
        : Buffer.from(Array.from(line, (letter) => table.indexOf(letter)));
    const input = await make(
      "text.mkv",
      tiny(),
      ["-i", await write("text.srt", srt(lines.map(bytesOf)))],
      x264,
      `-c:s copy -metadata:s:s language=${language}`,
    );
    const text = await textOf((await transcode(input, "web")).path);
    expect(lines.filter((line) => !text.includes(line))).toEqual([]);
  });

  test("cues that overlap are each shown for their whole time, and a drawing is not", async () => {
    const events = [
      ["0.00", "0.10", "{\\p1}m 0 0 l 9 9{\\p0}"],
      ["0.20", "0.90", "SIGN"],
      ["0.40", "0.60", "speech"],
    ];
    const head =
      "[Script Info]\nScriptType: v4.00+\n\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n";
    const lines = events.map(
      ([from, to, text]) => `Dialogue: 0,0:00:0${from},0:00:0${to},Default,,0,0,0,,${text}\n`,
    );
    const input = await make(
      "signs.mkv",
      tiny(),
      ["-i", await write("signs.ass", head + lines.join(""))],
      x264,
      "-c:s copy",
    );
    const { path, codes } = await transcode(input, "web");
    expect((await textOf(path)).match(/,\d+|[a-z]+/gi)?.join(" ")).toBe(
      ",200 ,400 SIGN ,400 ,600 SIGN speech ,600 ,900 SIGN",
    );
    expect(codes).toEqual(["CUES_DROPPED"]);
  });

  test("tracks keep their flags, and none becomes the default", async () => {
    const flags =
      "-map 0 -map 1 -map 1 -map 1 -disposition:s:0 0 -disposition:s:1 forced -disposition:s:2 hearing_impaired";
    const cues = await write("one.srt", srt([Buffer.from("one")]));
    const input = await make("flags.mkv", tiny(), ["-i", cues], x264, flags, "-default_mode passthrough");
    expect((await inspect((await transcode(input, "web")).path)).subtitles).toMatchObject([
      { disposition: { default: 0, forced: 0 } },
      { disposition: { default: 0, forced: 1 } },
      { disposition: { default: 0, hearing_impaired: 1 } },
    ]);
    const master = await readFile(join((await transcode(input, "hls")).path, "index.m3u8"), "utf8");
    expect(master).toMatch(/DEFAULT=NO,FORCED=NO,URI.*\n.*FORCED=YES.*\n.*transcribes-spoken-dialog/);
  });

  test("captions inside the frames are kept and listed, or named in a warning", async () => {
    const bare = await make("bare.m2v", tiny(), "-bf 0");
    const marked = await alter(bare, "marked.m2v", (bytes) =>
      Buffer.from(
        bytes.toString("latin1").replaceAll("\0\0\x01\x01", "\0\0\x01\xb2GA94\x03\x41\xff\xfc\xc8\x45\xff$&"),
        "latin1",
      ),
    );
    const input = await make("captions.ts", "-fflags +genpts", ["-i", marked], "-c copy");
    const { path } = await transcode(input, "hls");
    expect(await readFile(join(path, "index.m3u8"), "utf8")).toMatch(
      /INSTREAM-ID="CC1".*CLOSED-CAPTIONS="captions"/s,
    );
    expect(await readFile(join(path, "48p-00000.m4s"), "latin1")).toContain("GA94");
    expect((await transcode(input, "web", { codec: "hevc" })).codes).toEqual(["METADATA_DROPPED"]);
  });
});

describe("damage", () => {
  test.for([
    ["rotten.mkv", `${picture(4, "160x120")} ${tone(4)} -c:v mpeg4 -q:v 3 -c:a mp2`, "web"],
    ["rotten.ts", `${picture(4, "160x120")} -q:v 3`, "hls"],
    ["rotten.flac", "-f lavfi -i anoisesrc=d=4:seed=1", "audio"],
  ])("%s, whose middle is overwritten, fails and says by how much", async ([name, args, preset]) => {
    const input = await alter(await make(`whole-${name}`, args), name, (bytes) =>
      bytes.fill(0, Math.floor(bytes.length * 0.3), Math.floor(bytes.length * 0.7)),
    );
    await expect(transcode(input, preset)).rejects.toMatchObject({
      code: "VERIFY_FAILED",
      message: expect.stringMatching(/damaged: .* \([345]\d%\) of .* missing/),
    });
  });

  test.for(["v", "a"])(
    "one bad packet in the stream %s, at which Chromium would stop, is not copied",
    async (type, context) => {
      const whole = await make("sound.mp4", picture(2), tone(2), "-c:v libx264 -preset veryfast -g 25");
      const at =
        Number((await inspect(whole, "-select_streams", type, "-show_packets")).packets?.[7]?.pos) +
        (type === "v" ? 5 : 0);
      const job = await transcode(
        await alter(whole, "flawed.mp4", (bytes) => bytes.fill(0xfe, at, at + 8)),
        "web",
      );
      expect(job.codes).toEqual(["INPUT_DAMAGED"]);
      expect((await play(context, job.path)).seconds).toBeCloseTo(2, 0.5);
    },
  );

  test.for(["wma", "rm", "au", "w64"])(
    "a .%s passes whole, and is INPUT_TRUNCATED when cut",
    async (extension) => {
      const whole = await make(`stated.${extension}`, tone(2));
      expect((await transcode(whole, "audio")).durationSeconds).toBeCloseTo(2, 0.5);
      const cut = await alter(whole, `cut.${extension}`, firstHalf);
      await expect(transcode(cut, "audio")).rejects.toMatchObject({ code: "INPUT_TRUNCATED" });
    },
  );

  test.for([
    ["plain.mp4", (bytes: Buffer) => bytes.fill(1, bytes.indexOf("mdat") - 4, bytes.indexOf("mdat") - 3)],
    ["no-audio.mkv", (bytes: Buffer) => bytes.subarray(0, -8)],
  ] as const)("%s succeeds if it overstates its size but has every frame", async ([name, change]) => {
    const job = await transcode(await alter(await fixture(name), `short-${name}`, change), "web");
    expect(job).toMatchObject({ action: "remux", durationSeconds: expect.closeTo(2, 1) });
  });
});

describe("a ladder", () => {
  const grain = "-f lavfi -i testsrc2=s=320x180:r=25:d=4,noise=alls=80:allf=t";

  test.for([
    ["hls", {}, "180p-00000.m4s", 612_000],
    ["hls", { maxBitrate: "200k" }, "180p-00000.m4s", 200_000],
    ["web", { maxBitrate: "200k" }, "", 200_000],
  ] as const)(
    "of grain is held to its ceiling, as is %s with %j",
    async ([preset, options, name, ceiling]) => {
      const { path } = await transcode(await make("grain.mp4", grain, x264), preset, options);
      const bitrate = (8 * (await readFile(join(path, name))).length) / 4;
      expect(bitrate / ceiling).toSatisfy((share) => share > 0.6 && share < 1.1);
    },
  );

  test("is not copied from open groups of pictures", async () => {
    const input = await make(
      "open.mp4",
      tiny(2),
      "-preset veryfast -x264-params open-gop=1:keyint=22:scenecut=0:b-adapt=0",
    );
    expect((await transcode(input, "hls")).plan.summary[0]).toContain("not all of its keyframes");
  });

  test("has one target duration, and subtitles on the clock of its segments", async () => {
    const cues = await write("cue.srt", "1\n00:00:01,000 --> 00:00:02,000\nflash\n");
    const input = await make(
      "slow.mkv",
      flash(1, 6),
      tone(6),
      ["-i", cues],
      "-preset veryfast -g 130 -sc_threshold 0 -c:a aac",
    );
    const { path, action } = await transcode(input, "hls");
    const read = (name: string) => readFile(join(path, name), "utf8");
    const targets = await Promise.all(
      ["120p", "audio1"].map(async (name) => /DURATION:(\d+)/.exec(await read(`${name}.m3u8`))?.[1]),
    );
    expect([action, targets]).toEqual(["remux", ["5", "5"]]);
    const [, ticks, cue] =
      /MPEGTS:(\d+),LOCAL:00:00:00.000\n\n00:([\d.]+)/.exec(await read("subtitles2.vtt")) ?? [];
    const start = Number((await inspect(join(path, "120p.m3u8"))).format.start_time);
    expect(Number(ticks) / 90_000 + Number(cue)).toBeCloseTo(start + 1, 1.3);
  });
});
