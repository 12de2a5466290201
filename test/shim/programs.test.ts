// Programs that know nothing of ffleet, with the shim first on their PATH.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { execa } from "execa";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { useProgram } from "../support/programs.ts";
import { useShimFleet } from "./support.ts";

const require = createRequire(import.meta.url);
const { rig, shim } = useShimFleet();

beforeAll(async () => {
  const args = `-v error -f lavfi -i testsrc2=s=96x64:r=10:d=2 -f lavfi -i sine=d=2 a.mp4 -f dash -single_file 1 site.mpd`;
  await execa("ffmpeg", args.split(" "), { cwd: rig.root });
});

async function probe(name: string, entries: string) {
  const args = ["-v", "error", "-show_entries", entries, "-of", "csv=p=0", rig.path(name)];
  return (await execa("ffprobe", args)).stdout.split("\n");
}

/** Where the program's commands ran. A question is given as its last argument. */
async function waysOf(run: ReturnType<typeof shim.run>) {
  const { exitCode, stderr } = await run;
  expect(exitCode, stderr).toBe(0);
  return run.ways().map(({ ran, args }) => (ran === "fleet" ? ran : args.at(-1)));
}

test("fluent-ffmpeg converts, takes screenshots and merges on the fleet, and hears of progress and errors", async () => {
  const program = rig.write(
    "app.cjs",
    `const ffmpeg = require(${JSON.stringify(require.resolve("fluent-ffmpeg"))});
    const ended = (command) => new Promise((resolve, reject) => command.on("end", resolve).on("error", reject));
    (async () => {
      const heard = {};
      await ended(ffmpeg("a.mp4").videoCodec("libx264").size("48x?")
        .on("codecData", ({ video }) => (heard.video = video))
        .on("progress", ({ frames }) => (heard.frames = frames))
        .save("small.mp4"));
      await ended(ffmpeg("a.mp4").screenshots({ count: 2, folder: "shots" }));
      await ended(ffmpeg("a.mp4").input("a.mp4").mergeToFile("twice.mp4"));
      await ended(ffmpeg("a.mp4").videoFilters("nonesuch").save("bad.mp4")).catch(({ message }) => (heard.error = message));
      console.log(JSON.stringify(heard));
    })();`,
  );
  const run = shim.run(process.execPath, [program]);
  expect(await waysOf(run)).toEqual(["-formats", "-encoders", ...Array(4).fill("fleet")]);
  expect(JSON.parse((await run).stdout)).toEqual({
    video: expect.stringMatching(/^h264/),
    frames: 20,
    error: expect.stringMatching(/^ffmpeg exited with code [1-9]/),
  });
  expect(await probe("small.mp4", "stream=width")).toContain("48");
  expect(readdirSync(rig.path("shots"))).toEqual(["tn_1.png", "tn_2.png"]);
  expect(Number(await probe("twice.mp4", "format=duration"))).toBeCloseTo(4, 0);
});

test("pydub exports on the fleet, into a file that it holds open, and decodes here through a pipe", async (context) => {
  // Debian's modules are for its own Python, whichever is first on PATH.
  const python = useProgram("/usr/bin/python3", context);
  const { failed } = await execa(python, ["-c", "import pydub"], { reject: false });
  context.skip(failed && !process.env.CI, "python3-pydub is not installed");
  const program = `from pydub import AudioSegment
sound = AudioSegment.from_file("a.mp4")
sound[:1000].export("first.mp3", format="mp3", tags={"title": "First"})
(sound + sound).export("twice.ogg", format="ogg")`;
  const run = shim.run(python, ["-c", program], { env: { TMPDIR: rig.root } });
  expect(await waysOf(run)).toEqual(["-", "fleet", "fleet"]);
  expect(await probe("first.mp3", "format_tags=title")).toEqual(["First"]);
  expect(Number(await probe("twice.ogg", "format=duration"))).toBeCloseTo(4, 0);
});

test("yt-dlp merges the picture and the sound that it has downloaded on the fleet", async (context) => {
  const program = useProgram("yt-dlp", context);
  const server = createServer(({ url }, response) => {
    response.setHeader("content-type", url.endsWith(".mpd") ? "application/dash+xml" : "video/mp4");
    // Without their lists of ranges, the manifest names two whole files.
    const data = readFileSync(rig.path(url));
    response.end(url.endsWith(".mpd") ? String(data).replace(/<SegmentList.*?<\/SegmentList>/gs, "") : data);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/site.mpd`;
  const flags = "--ignore-config --no-cache-dir --proxy= -f bv+ba -o downloads/talk.%(ext)s".split(" ");
  expect(await waysOf(shim.run(program, [...flags, url]))).toEqual(["-bsfs", "fleet"]);
  expect(readdirSync(rig.path("downloads"))).toEqual(["talk.mp4"]);
  expect(await probe("downloads/talk.mp4", "stream=codec_type")).toEqual(["video", "audio"]);
});
