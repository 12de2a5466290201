import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { examine } from "@ffleet/transcode";
import { beforeAll, describe, expect, test } from "vitest";
import { box, withBoxes } from "./support/boxes.ts";
import { beep, picture, x264 } from "./support/fixtures.ts";
import { brightCorner, colourAt, combing, inspect, onsets } from "./support/inspect.ts";
import { transcodeInParts } from "./support/parts.ts";
import { alter, ffmpeg, installation, make, transcode, write } from "./support/workshop.ts";

// Kinds of picture that have come out wrong, though ffmpeg exited with 0.

const tiny = (seconds = 1) => picture(seconds, "64x48");
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, -1.1));

describe("time", () => {
  test.for([
    ["h264", { level: expect.toSatisfy((level) => level <= 31) }],
    ["av1", { codec_name: "av1" }],
  ])("a recording on a millisecond clock is told its true rate in %s", async ([codec, expected]) => {
    const uneven = "-vf settb=1/1000,setpts='N*33+mod(N*N*7,13)' -fps_mode passthrough -enc_time_base 1/1000";
    const whole = await make("clock.webm", picture(0.8, "320x180"), uneven, "-c:v libvpx -deadline realtime");
    const input = await alter(whole, "recorder.webm", (bytes) => {
      // The frame duration that ffmpeg 5 states becomes padding.
      const stated = bytes.indexOf(Buffer.from("23e38384", "hex"));
      if (stated >= 0) bytes.set([0xec, 0x86], stated);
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
    const { durationSeconds } = await transcode(await make(name, tiny(), "-vf fps=10", args), preset);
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
    ["telecine.vob", "telecine,setfield=tff -c:v mpeg2video -q:v 3 -flags +ilme+ildct"],
    ["telecine.mkv", `telecine=first_field=bottom,setfield=prog ${x264}`],
  ])("%s gets its film's frames back", async ([name, args]) => {
    const input = await make(name, "-f lavfi -i testsrc2=s=320x240:r=24000/1001:d=1.001 -vf", args);
    const { path, warnings } = await transcode(input, "web");
    expect([(await inspect(path)).video[0]?.nb_frames, warnings]).toEqual(["24", []]);
    expect(await combing(path)).toBeLessThan(0.8);
  });

  test("so does a transport stream that has no keyframe after its first", async () => {
    const film =
      "-f lavfi -i testsrc2=s=320x240:r=24000/1001:d=4.004 -vf telecine=first_field=bottom,setfield=bff";
    const { path } = await transcode(await make("telecine.ts", film, x264, "-flags +ilme+ildct"), "web");
    expect((await inspect(path)).video[0]?.nb_frames).toBe("96");
  });

  test("interlacing that nothing flags is found", async () => {
    const combed =
      "-f lavfi -i testsrc2=s=320x240:r=50:d=1 -vf scroll=h=0.02,interlace=scan=bff,setfield=prog";
    const input = await make("unflagged.mp4", combed, x264);
    expect(await combing(input)).toBeGreaterThan(1);
    expect(await combing((await transcode(input, "web")).path)).toBeLessThan(0.8);
  });

  test("fine detail in a small picture is not taken for it", async () => {
    const input = await make(
      "small.mp4",
      "-f lavfi -i testsrc2=s=256x144:r=30:d=6,noise=alls=12:allf=t",
      x264,
    );
    expect((await transcode(input, "web")).action).toBe("remux");
  });

  test("an MP4's few keyframes are each looked at, however late one comes", async () => {
    const early = await make("early.ts", "-f lavfi -i testsrc2=s=160x96:r=25:d=4.6", x264, "-g 999");
    const late = await make(
      "late.ts",
      "-f lavfi -i testsrc2=s=96x96:r=25:d=0.4",
      x264,
      "-output_ts_offset 4.6",
    );
    const path = await make("late-change.mp4", ["-i", `concat:${early}|${late}`], "-c copy");
    const recipe = resolveRecipe({ preset: "web" });
    const { facts } = await examine(new Runner(installation), path, [recipe]);
    expect(facts.streams[0]).toMatchObject({ changesShape: true, width: 160 });
  });

  test("the search for it reads a few places, and not the whole film", async () => {
    const path = await make("minute.mkv", "-f lavfi -i color=s=320x240:r=25:d=60 -c:v mpeg4");
    const tools = new Runner(installation);
    const run = tools.ffmpeg.bind(tools);
    let frames = 0;
    tools.ffmpeg = (args, options) =>
      run(args, {
        ...options,
        onStderr(line) {
          frames += Number(line.includes(" tdiff="));
          options?.onStderr?.(line);
        },
      });
    await transcode(path, "thumbnail", {}, { tools });
    expect(frames).toSatisfy((count) => count >= 8 * 16 && count < 8 * 50);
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

  describe("a recording that turns from 1:1 to 16:9 where its clock jumps", () => {
    let input: string;
    let steady: string;
    beforeAll(async () => {
      const part = (seconds: number, args: string) =>
        make(
          "part.ts",
          `-f lavfi -i color=white:s=96x36:r=25:d=${seconds} -c:v libx264 -preset ultrafast -g 10`,
          args,
        ).then(readFile);
      const [square, wide] = ["-aspect 1:1", "-aspect 16:9 -output_ts_offset"];
      input = await write(
        "jumping.ts",
        Buffer.concat([await part(0.8, square), await part(1.2, `${wide} 100`)]),
      );
      steady = await write(
        "steady.ts",
        Buffer.concat([await part(0.8, square), await part(1.2, `${wide} 0.8`)]),
      );
    });

    /** How many frames have a bar at their left edge, and how many after them have none. `look` can ask otherwise. */
    async function barred(path: string, look = "crop=1:1:4:18"): Promise<number[]> {
      const { stdout } = await ffmpeg(
        ["-i", `file:${path}`],
        `-vf extractplanes=y,${look} -fps_mode passthrough -f rawvideo -`,
      );
      return /^(0*)(1*)$/
        .exec(stdout.map((luma) => Number(luma > 128)).join(""))
        ?.slice(1)
        .map(({ length }) => length);
    }

    test("has bars up to that frame", async () => {
      expect(await barred((await transcode(input, "web")).path)).toEqual([20, 30]);
    });

    test("has bars around one of its shapes as a progressive ladder", async () => {
      const { path } = await transcode(steady, "hls", { progressive: true });
      // ffmpeg 5 follows the change by itself, so the ladder keeps the first shape, and later frames have a bar on top.
      const look = installation.isPipelined ? undefined : "crop=1:1:18:2,negate";
      expect(await barred(`${path}/index.m3u8`, look)).toEqual([20, 30]);
    });

    test("and so has one with a steady clock, in a range and in chunks", async () => {
      expect(await barred((await transcode(steady, "web", { start: 0.4 })).path)).toEqual([10, 30]);
      expect(await barred((await transcodeInParts(steady, { start: 0.4, chunkSeconds: 1 })).path)).toEqual([
        10, 30,
      ]);
    });
  });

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

  test("a projection is kept, in one piece and in smaller chunks", async () => {
    const projection = box("proj", box("prhd", Buffer.alloc(16)), box("equi", Buffer.alloc(20)));
    const added = box("sv3d", box("svhd", Buffer.alloc(5)), projection);
    const input = await alter(await make("flat.mp4", tiny(2), x264), "spherical.mp4", (bytes) =>
      withBoxes(bytes, { avc1: (content) => [content, added] }),
    );
    const whole = await transcode(input, "web", { copy: "never" });
    for (const { path, warnings } of [
      whole,
      await transcodeInParts(input, { maxHeight: 24, chunkSeconds: 1 }),
    ])
      expect([JSON.stringify((await inspect(path)).video), warnings]).toEqual([
        expect.stringContaining("equirectangular"),
        [],
      ]);
    expect((await transcode(input, "hls")).warnings).toEqual([
      { code: "METADATA_DROPPED", message: expect.stringContaining("spherical") },
    ]);
  });
});

describe("a thumbnail", () => {
  test("of SDR in BT.2020 has its colours", async () => {
    const red = "format=yuv420p10le,lutyuv=y=418:u=417:v=664";
    const tags = "setparams=color_primaries=bt2020:color_trc=bt2020-10:colorspace=bt2020nc";
    const input = await make("wide.mkv", tiny(0.2), `-vf ${red},${tags} -c:v ffv1`);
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
    for (const format of ["png", "webp"]) {
      const { path } = await transcode(input, "thumbnail", { format });
      const { stdout } = await ffmpeg(["-i", `file:${path}`], "-f mjpeg -");
      expect(Buffer.from(stdout).includes(profile)).toBe(true);
    }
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
