import { Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { prepare } from "@ffleet/transcode";
import { describe, expect, test } from "vitest";
import { encodeOnly, installation, make } from "./support/workshop.ts";

const megabyte = 2 ** 20;

function plan(input, preset, options = {}, operators = []) {
  return prepare(new Runner(installation), { input, recipe: resolveRecipe({ preset, options }, operators) });
}

/** Tools that note the memory which each probe asks for, and the most that any ffmpeg has held. */
function measuringTools() {
  const runner = new Runner(installation);
  const tools = {
    installation,
    asked: [],
    peak: 0,
    ffprobe(args, options) {
      if (options?.memory) tools.asked.push(options.memory);
      return runner.ffprobe(args, options);
    },
    async ffmpeg(args, options) {
      const logged = args.map((arg, n) => (args[n - 1] === "-v" ? "level+info" : arg));
      const run = await runner.ffmpeg(["-benchmark", ...logged], options);
      tools.peak = Math.max(tools.peak, 1024 * Number(/maxrss=(\d+)/.exec(run.stderr)[1]));
      return run;
    },
  };
  return tools;
}

describe("a small file with a huge picture", async () => {
  const side = 6400;
  const huge = await make("huge.png", `-f lavfi -i color=red:s=${side}x${side} -frames:v 1 -pix_fmt rgb24`);
  const sound = await make("sound.wav", "-f lavfi -i sine=d=1");

  // Other systems count resident memory in other units.
  test.runIf(process.platform === "linux").for([
    ["thumbnail", huge, {}],
    ["audio", sound, { cover: huge }],
  ])(
    "takes what %s estimates, or not much less, and its probe asks first",
    async ([preset, input, options]) => {
      const tools = measuringTools();
      const { base, perThread } = (await encodeOnly(input, preset, options, { tools })).plan.cost.memory;
      expect(tools.peak / (base + perThread)).toSatisfy((share) => share > 0.5 && share <= 1);
      expect(tools.asked).toEqual([side * side * 8]);
    },
  );

  test("counts also where the cover is not used", async () => {
    const attach = "-map 0 -map 1 -c:v copy -disposition:v attached_pic";
    const { cost } = await plan(await make("huge.mp3", ["-i", sound, "-i", huge], attach), "audio", {
      format: "wav",
    });
    expect(cost.memory.base).toBeGreaterThan(50 * megabyte + side * side * 3);
  });

  test("is refused without being decoded if it is beyond the limit", async () => {
    const input = await make("wide.png", "-f lavfi -i color=s=17000x2200 -frames:v 1 -pix_fmt gray");
    const tools = measuringTools();
    await expect(encodeOnly(input, "thumbnail", {}, { tools })).rejects.toThrow(
      "the limit is 16384 pixels a side",
    );
    expect(tools.asked).toEqual([]);
  });
});

describe("a clip whose end lies hours after the rest", async () => {
  const retimed = (name, pts, ...more) =>
    make(
      name,
      `-f lavfi -i testsrc2=s=64x48:d=4 -vf settb=1/1000,setpts='${pts}'`,
      "-enc_time_base 1/1000 -fps_mode passthrough -preset ultrafast",
      ...more,
    );
  const lastAt = (hours) => `if(eq(N,99),${hours * 3600}/TB,PTS)`;
  const video = await retimed("late.mkv", lastAt(47));
  const mp4 = await retimed("late.mp4", lastAt(20), "-video_track_timescale 1000");
  const sound = await make(
    "late.mka",
    "-f lavfi -i sine=d=4 -af asetpts='if(gt(T,3.9),PTS+72000/TB,PTS)' -c:a flac",
  );
  const operators = [{ name: "avi", extension: "avi", args: ["-c:v", "mpeg4"], maxCores: 1 }];

  test.for([
    ["hls", video],
    ["hls", mp4],
    ["avi", mp4],
    ["audio", sound],
    ["podcast", sound],
  ])("is refused by %s before anything is written", async ([preset, input]) => {
    await expect(plan(input, preset, {}, operators)).rejects.toMatchObject({
      code: "INPUT_UNREADABLE",
      message: expect.stringMatching(/lasts (47|20).0 hours, but has picture or sound in at most \d0 s/),
    });
  });

  test("is planned where the hours are not filled, and so is a slide show", async () => {
    const slides = await retimed("slides.mkv", "N*60/TB");
    const plans = await Promise.all([
      plan(video, "hls", { duration: 3 }),
      plan(mp4, "web"),
      plan(slides, "hls"),
    ]);
    expect(plans.map(({ mediaSeconds }) => Math.round(mediaSeconds / 60))).toEqual([0, 1200, 99]);
  });
});
