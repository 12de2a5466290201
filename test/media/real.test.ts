import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { inspect, loudness } from "./support/inspect.ts";
import { play } from "./support/player.ts";
import { transcode } from "./support/workshop.ts";

// REAL_MEDIA names a folder of files from real cameras and tools, which its SOURCES.tsv lists in the first column.
const folder = process.env.REAL_MEDIA ?? "";
const rows = folder ? readFileSync(join(folder, "SOURCES.tsv"), "utf8").trim().split("\n").slice(1) : [];
const listed = rows.map((row) => row.split("\t")[0] ?? "");

/** Test data is often only the head of a file, and an ASF file says how large it was. */
function isCutAsf(name: string): boolean {
  const bytes = /\.(wma|wmv|asf)$/.test(name) ? readFileSync(join(folder, name)) : undefined;
  return (
    bytes !== undefined && bytes.readUInt32LE(bytes.indexOf("a1dcab8c", 0, "hex") + 40) > 2 * bytes.length
  );
}

const names = listed.filter((name) => !isCutAsf(name));

// Several files are in work at once, and some are 1080p.
vi.setConfig({ testTimeout: 300_000 });

if (!folder) test("real files", ({ skip }) => skip("REAL_MEDIA does not name a folder of them"));

/** What a file holds, going by its packets and not by what its header says. */
async function survey(path: string) {
  const found = await inspect(path, "-show_entries", "packet=stream_index,pts_time,dts_time");
  const lengthOf = (streams: typeof found.streams) => {
    const packets = found.packets?.filter((packet) =>
      streams.some(({ index }) => index === packet.stream_index),
    );
    const times =
      packets?.map((packet) => Number(packet.pts_time ?? packet.dts_time)).filter(Number.isFinite) ?? [];
    return Math.max(...times) - Math.max(0, Math.min(...times));
  };
  const video = found.video.filter(({ disposition }) => !disposition?.attached_pic);
  const [{ width = 1, height = 1, sample_aspect_ratio = "1:1" } = {}] = video;
  const [above, below] = String(sample_aspect_ratio).split(":").map(Number);
  const shape = (Number(width) / Number(height)) * (above && below ? above / below : 1);
  const isSideways = /"rotation":-?(90|270)/.test(JSON.stringify(video));
  return {
    ...found,
    video,
    lengthOf,
    shape: isSideways ? 1 / shape : shape,
    covers: found.video.length - video.length,
  };
}

const near = (value: number, margin: number) => expect.closeTo(value, -Math.log10(2 * margin));
const noStream = { code: "NO_USABLE_STREAM" };

test.for(listed.filter(isCutAsf))("%s is refused as cut short", async (name) => {
  await expect(transcode(join(folder, name), "audio")).rejects.toMatchObject({ code: "INPUT_TRUNCATED" });
});

test.concurrent.for(names)("%s as audio and as a podcast", async (name) => {
  const input = join(folder, name);
  const source = await survey(input);
  if (source.audio.length === 0) return expect(transcode(input, "audio")).rejects.toMatchObject(noStream);
  const seconds = near(source.lengthOf(source.audio.slice(0, 1)), 0.35);
  const audio = await transcode(input, "audio");
  expect(await inspect(audio.path)).toMatchObject({
    audio: [{ codec_name: "aac", sample_rate: "48000", channels: source.audio[0]?.channels }],
    video: { length: Math.min(1, source.covers) },
    seconds,
  });

  const podcast = await transcode(input, "podcast");
  expect(podcast.durationSeconds).toEqual(seconds);
  const { lufs, truePeak } = await loudness(podcast.path);
  expect(lufs).toEqual(podcast.codes.includes("LOUDNESS_UNMEASURABLE") ? -70 : near(-16, 0.5));
  expect(truePeak || -Infinity).toBeLessThanOrEqual(-1);
});

test.concurrent.for(names)("%s as web video, HLS and a thumbnail", async (name, context) => {
  const input = join(folder, name);
  const source = await survey(input);
  if (source.video.length === 0) {
    await expect(transcode(input, "web", { still: false })).rejects.toMatchObject(noStream);
    if (source.covers === 0) return expect(transcode(input, "web")).rejects.toMatchObject(noStream);
    const { seconds, hasSound } = await play(context, (await transcode(input, "web")).path);
    return expect([seconds, hasSound]).toEqual([near(source.lengthOf(source.audio.slice(0, 1)), 0.35), true]);
  }
  const web = await transcode(input, "web");
  const output = await survey(web.path);
  expect(output.video).toMatchObject([
    { codec_name: "h264", pix_fmt: "yuv420p", field_order: "progressive" },
  ]);
  expect(output.lengthOf(output.video)).toEqual(near(source.lengthOf(source.video), 0.1));
  expect([output.audio.length, output.marks.length]).toEqual([source.audio.length, source.marks.length]);

  const hls = await transcode(input, "hls", { heights: [240, 144] });
  for (const path of [web.path, join(hls.path, "index.m3u8")]) {
    const { width, height, seconds, hasSound } = await play(context, path);
    expect(width / height / source.shape).toEqual(near(1, 0.01));
    expect([seconds, hasSound]).toEqual([near(output.seconds, 0.3), source.audio.length > 0]);
  }
  expect(await transcode(input, "thumbnail")).toMatchObject({ width: web.width, height: web.height });
});
