import { expect, test } from "vitest";
import { unlistedFiles } from "./playlists.ts";

const media = (...names) => `#EXTM3U\n#EXT-X-TARGETDURATION:4\n${names.join("\n")}\n`;
const master = (name) => `#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n${name}\n`;

test.each([
  ["recordings without a playlist", { "monday.ts": "", "2025/old.ts": "", "the definitive cut.mp4": "" }, 3],
  ["another program's stream", { "out.m3u8": media("out0.ts"), "out0.ts": "" }, 0],
  ["one with CRLF", { "out.m3u8": media("./a.ts").replaceAll("\n", "\r\n"), "a.ts": "" }, 0],
  [
    "renditions in subfolders",
    {
      "index.m3u8": master("v/a.m3u8"),
      "v/a.m3u8": media('#EXT-X-MAP:URI="i.mp4"', "1.m4s"),
      "v/i.mp4": "",
      "v/1.m4s": "",
    },
    0,
  ],
  ["a recording beside a stream", { "index.m3u8": media("1.ts"), "1.ts": "", "monday.ts": "" }, 1],
  ["a music player's list and its film", { "best.m3u8": "#EXTM3U\n#EXTINF:9,\nfilm.mp4", "film.mp4": "" }, 2],
  ["another stream further down", { "2025/index.m3u8": media("1.ts"), "2025/1.ts": "" }, 2],
  ["playlists that name each other", { "index.m3u8": master("a.m3u8"), "a.m3u8": master("index.m3u8") }, 0],
])("%s: unlisted files are counted", async (_, files, count) => {
  expect(await unlistedFiles(Object.keys(files), "index.m3u8", async (name) => files[name])).toHaveLength(
    count,
  );
});

test("a storyboard's index accounts for its sheets", async () => {
  const read = async () => "WEBVTT\n\n00:00.000 --> 00:01.000\n1.jpg#xywh=0,0,8,8\n";
  expect(await unlistedFiles(["1.jpg", "index.vtt", "me.jpg"], "index.vtt", read)).toEqual(["me.jpg"]);
});
