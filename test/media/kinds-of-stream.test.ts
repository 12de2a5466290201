import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { firstHalf, fixture, flash, picture, tone, x264 } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { play } from "./support/player.ts";
import { alter, make, transcode, write } from "./support/workshop.ts";

// Damaged inputs and ladders that have come out wrong, though ffmpeg exited with 0.

const tiny = (seconds = 1) => picture(seconds, "64x48");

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
      // ffmpeg 7 may decode the first packets before its log has begun. The check of the copy's start finds those.
      const at =
        Number((await inspect(whole, "-select_streams", type, "-show_packets")).packets?.[32]?.pos) +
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
