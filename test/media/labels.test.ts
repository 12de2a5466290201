import { readFile } from "node:fs/promises";
import { Runner } from "@ffleet/ffmpeg";
import { resolveRecipe } from "@ffleet/job";
import { prepare, relabel, verify } from "@ffleet/transcode";
import { parseFile } from "music-metadata";
import { expect, test } from "vitest";
import { picture, tone } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { ffmpeg, installation, make, newFolder, transcode, write } from "./support/workshop.ts";

// ffmpeg and node-id3 write the tags, and music-metadata reads them back. The inputs' tags are built by hand.

const bytes = (...parts: (string | Uint8Array | number)[]) =>
  Buffer.concat(
    parts.map((part) => {
      if (typeof part === "number") return Buffer.from(part.toString(16).padStart(8, "0"), "hex");
      return typeof part === "string" ? Buffer.from(part, "latin1") : part;
    }),
  );
const frame = (name: string, ...body: Parameters<typeof bytes>) =>
  bytes(name, bytes(...body).length, "\0\0", ...body);
const title = (text: string) => frame("TIT2", "\x01\xff\xfe", Buffer.from(text, "utf16le"));

function id3(...frames: Buffer[]) {
  const { length } = bytes(...frames);
  return bytes(
    "ID3\x03\0\0",
    Uint8Array.from([21, 14, 7, 0].map((shift) => (length >> shift) & 127)),
    ...frames,
  );
}

const jpeg = await readFile(
  await make("plain.jpg", picture(1, "32x32"), "-frames:v 1 -fflags +bitexact -flags +bitexact"),
);
const photo = bytes(jpeg.subarray(0, 2), "\xff\xfe\0\x0eGPS 12N 34E.", jpeg.subarray(2));
const link = "https://example.com/news";
const rich = await write(
  "rich.mp3",
  bytes(
    id3(
      title("Pilot"),
      frame("COMM", "\0eng\0A comment"),
      frame("USLT", "\0eng\0Show notes"),
      frame("CHAP", "c0\0", 500, 1000, 0xffffffff, 0xffffffff, title("Hello")),
      frame(
        "CHAP",
        "c1\0",
        1000,
        2000,
        0xffffffff,
        0xffffffff,
        title("春雨"),
        frame("WXXX", "\0\0", link),
        frame("APIC", "\0image/jpeg\0\0\0", photo),
      ),
    ),
    await readFile(await make("bare.mp3", tone(2, 44_100), "-id3v2_version 0")),
  ),
);

async function read(path: string) {
  const { common, native, format } = await parseFile(path);
  const tags = Object.values(native).flat();
  return {
    common,
    chapters: format.chapters,
    tags: Object.fromEntries(tags.map(({ id, value }) => [id, value])),
  };
}

test("an MP3's chapters keep their times, links and cleaned pictures, and its notes their frames", async () => {
  const once = await transcode(rich, "podcast", { format: "mp3" });
  const twice = await transcode(once.path, "audio", { format: "mp3" });
  const { common, chapters, tags } = await read(twice.path);
  expect(chapters).toMatchObject([
    { title: "Hello", start: 0.5, end: 1 },
    { title: "春雨", start: 1, end: 2, url: { url: link }, image: { format: "image/jpeg" } },
  ]);
  expect(Buffer.from(chapters[1].image.data)).toEqual(jpeg);
  expect(tags).toMatchObject({ COMM: { text: "A comment" }, USLT: { text: "Show notes" }, TIT2: "Pilot" });
  expect([Object.keys(tags).filter((name) => name.startsWith("TXXX")), common.picture]).toEqual([
    [],
    undefined,
  ]);
  expect([once.codes, twice.codes]).toEqual([[], []]);
});

test("an m4a keeps the notes and a late first chapter, and names what it lacks", async () => {
  const job = await transcode(rich, "audio", { tags: { description: "About\nit", genre: "Podcast" } });
  expect((await read(job.path)).tags).toMatchObject({
    "©cmt": "A comment",
    "©lyr": "Show notes",
    desc: "About\nit",
    "©gen": "Podcast",
  });
  expect((await inspect(job.path)).marks).toEqual([
    ["", 0],
    ["Hello", 0.5],
    ["春雨", 1],
  ]);
  expect(job.warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining("the link of 1 chapter"),
    expect.stringContaining("the picture of 1 chapter"),
  ]);
  const back = await transcode(job.path, "audio", { format: "mp3" });
  expect(await read(back.path)).toMatchObject({
    chapters: [{ title: "Hello", start: 0.5 }, { start: 1 }],
    common: { description: ["About\nit"], lyrics: [{ text: "Show notes" }] },
  });
});

test("the links of an m4a's chapters go to an MP3, and are named where they are dropped", async () => {
  // ffmpeg makes room for the link in a long title, which is then cut short where it lies.
  const href = bytes(14 + link.length, "href\0\0\0\x04", Uint8Array.of(link.length), link, "\0");
  const roomy = "News".padEnd(4 + href.length, "~");
  const chapters = [
    { start: 0.5, title: "Hello" },
    { start: 1, title: roomy },
  ];
  const file = await readFile((await transcode(rich, "audio", { chapters })).path);
  bytes("\0\x04News", href).copy(file, file.lastIndexOf(roomy) - 2);
  const linked = await write("linked.m4a", file);

  const mp3 = await transcode(linked, "audio", { format: "mp3" });
  expect((await read(mp3.path)).chapters).toMatchObject([
    { title: "Hello", start: 0.5, url: undefined },
    { title: "News", start: 1, url: { url: link } },
  ]);
  expect((await transcode(linked, "audio")).warnings).toMatchObject([
    { message: expect.stringContaining("the link of 1 chapter") },
  ]);
});

test.for(["opus", "flac"])("%s keeps notes and links, which follow their chapters", async (format) => {
  const job = await transcode(rich, "audio", { format, tags: { description: "About it" } });
  expect(job.codes).toEqual(["CHAPTER_DETAILS_DROPPED"]);
  const cut = await transcode(job.path, "audio", { format, start: 1.2 });
  const { common, tags } = await read(cut.path);
  expect(tags).toMatchObject({
    CHAPTER000: "00:00:00.000",
    CHAPTER000NAME: "春雨",
    CHAPTER000URL: link,
    PODCASTDESC: "About it",
  });
  expect(tags).not.toHaveProperty("CHAPTER001URL");
  expect(common).toMatchObject({ comment: [{ text: "A comment" }], lyrics: [{ text: "Show notes" }] });
});

test("wav names the notes that it cannot hold", async () => {
  const job = await transcode(rich, "audio", { format: "wav" });
  expect(job.codes).toEqual(["TAGS_DROPPED", "CHAPTERS_DROPPED"]);
  expect((await read(job.path)).common.comment).toEqual([{ text: "A comment" }]);
});

test("a job's chapters replace the input's, stay text, and one past the end is named", async () => {
  const awkward = "a=b; #c \"d\" 'e' %d \\";
  const chapters = [
    { start: 1, title: awkward, url: "https://example.com/é?a=b", image: await write("photo.jpg", photo) },
    { start: 0, title: "First", image: await make("still.bmp", picture(1, "32x32"), "-frames:v 1") },
    { start: 99, title: "Late" },
  ];
  const job = await transcode(rich, "audio", { format: "mp3", chapters, tags: { comment: "" } });
  const { common, chapters: found } = await read(job.path);
  expect(found).toMatchObject([
    { title: "First", start: 0, image: { format: "image/jpeg" } },
    {
      title: awkward,
      start: 1,
      url: { url: "https://example.com/%C3%A9?a=b" },
      image: { data: expect.toSatisfy((data) => jpeg.equals(data)) },
    },
  ]);
  expect([job.codes, common.comment]).toEqual([["CHAPTERS_DROPPED"], undefined]);
  expect((await inspect((await transcode(rich, "audio", { chapters })).path)).marks).toEqual([
    ["First", 0],
    [awkward, 1],
  ]);
});

test("a file of more chapters than one ID3 table lists is kept whole", async () => {
  const lines = Array.from({ length: 300 }, (_, n) => `0:0${(n / 200).toFixed(3)} Part ${n}`);
  const job = await transcode(rich, "audio", {
    format: "mp3",
    chapters: await write("many.txt", lines.join("\n")),
  });
  const { native } = await parseFile(job.path);
  const tables = native["ID3v2.3"]
    .filter(({ id }) => id === "CTOC")
    .map(({ value }) => value.childElementIds.length);
  expect([tables, (await inspect(job.path)).chapters.length]).toEqual([[2, 255, 45], 300]);
});

test.for([
  ["wav", "id3 ", "writeUInt32LE"],
  ["aiff", "ID3 ", "writeUInt32BE"],
])("the ID3 title of a .%s wins over the plain one", async ([extension, name, writeSize]) => {
  const tag = id3(title("春雨"), frame("TPE1", "\0Ann"));
  const plain = await readFile(await make(`plain.${extension}`, tone(1), "-metadata title=??"));
  const file = bytes(plain, name, 0, tag, "\0".repeat(tag.length % 2));
  file[writeSize](tag.length, plain.length + 4);
  file[writeSize](file.length - 8, 4);
  const job = await transcode(await write(`two-tags.${extension}`, file), "audio");
  expect((await read(job.path)).common).toMatchObject({ title: "春雨", artist: "Ann" });
});

test("an old ReplayGain does not stay in an MP3's first frame", async () => {
  const input = await make(
    "gained.flac",
    tone(1),
    "-metadata REPLAYGAIN_TRACK_GAIN=+11.7 -metadata REPLAYGAIN_TRACK_PEAK=0.03",
  );
  const gainsIn = async (preset: string) => {
    const { audio } = await inspect((await transcode(input, preset, { format: "mp3" })).path);
    return JSON.stringify(audio).includes("Replay Gain");
  };
  expect([await gainsIn("audio"), await gainsIn("podcast")]).toEqual([true, false]);
});

test.for(["opus", "flac", "wav"])("new labels leave every sample of a %s as it was", async (format) => {
  const first = await transcode(rich, "audio", { format, start: 0.3 });
  const tools = new Runner(installation);
  const options = { format, start: 0.3, tags: { title: "New" }, chapters: [] };
  const plan = await prepare(tools, { input: rich, recipe: resolveRecipe({ preset: "audio", options }) });
  const encoded = await relabel(
    tools,
    plan,
    { path: first.path, facts: first },
    { folder: await newFolder(), threads: 1 },
  );
  const { action, warnings } = await verify(tools, plan, encoded);
  expect([action, warnings.filter(({ code }) => code.startsWith("CHAPTER"))]).toEqual(["remux", []]);
  expect(await inspect(encoded.path)).toMatchObject({ tags: { title: "New" }, marks: [] });
  const soundOf = async (path: string) => (await ffmpeg(["-i", `file:${path}`], "-f md5 -")).stdout;
  expect(await soundOf(encoded.path)).toEqual(await soundOf(first.path));
});
