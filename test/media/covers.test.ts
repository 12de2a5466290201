import { readFile } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { alter, ffmpeg, make, transcode } from "./support/workshop.ts";

const secret = "52.37N 4.89E";

/** Turns the picture by a quarter, and points to a position. */
const exif = Buffer.concat([
  Buffer.from("49492a0008000000020012010300010000000600000025880400010000002600000000000000", "hex"),
  Buffer.from(`\0\0\0\0\0\0${secret}`),
]);

const withPosition = {
  jpg(bytes) {
    const head = Buffer.from([0xff, 0xe1, 0, exif.length + 8, ...Buffer.from("Exif\0\0")]);
    return Buffer.concat([bytes.subarray(0, 2), head, exif, bytes.subarray(2)]);
  },
  png(bytes) {
    const chunk = Buffer.concat([
      Buffer.from([0, 0, 0, exif.length]),
      Buffer.from("eXIf"),
      exif,
      Buffer.alloc(4),
    ]);
    chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
    return Buffer.concat([bytes.subarray(0, 33), chunk, bytes.subarray(33)]);
  },
};

const sound = await make("sound.wav", "-f lavfi -i sine=d=1");
const photos = {};
const episodes = {};
for (const type of ["jpg", "png"]) {
  const plain = await make(`plain.${type}`, "-f lavfi -i testsrc2=s=96x64 -frames:v 1");
  photos[type] = await alter(plain, `photo.${type}`, withPosition[type]);
  const attach = "-map 0 -map 1 -c:v copy -disposition:v attached_pic";
  episodes[type] = await make(`${type}.mp3`, ["-i", sound, "-i", photos[type]], attach);
}

const pictureIn = async (path, how) => (await ffmpeg(["-i", path], `-map 0:v -frames:v 1 ${how} -`)).stdout;

async function expectStripped(path, type) {
  const picture = Buffer.from(await pictureIn(path, "-c copy -f image2pipe"));
  expect([picture.includes(secret), (await readFile(path)).includes(secret)]).toEqual([false, false]);
  // Decoding applies a JPEG's orientation.
  const [shown, original] = await Promise.all(
    [path, photos[type]].map((file) => pictureIn(file, "-f rawvideo")),
  );
  expect(Buffer.from(shown).equals(original)).toBe(true);
}

test.for([
  ["jpg", "audio", "mp3"],
  ["jpg", "audio", "opus"],
  ["png", "audio", "flac"],
  ["jpg", "podcast", "m4a"],
])("an embedded %s loses its position and keeps its pixels, by %s in %s", async ([type, preset, format]) => {
  expect((await readFile(episodes[type])).includes(secret)).toBe(true);
  await expectStripped((await transcode(episodes[type], preset, { format })).path, type);
});

test.for([
  ["jpg", "m4a"],
  ["png", "opus"],
])("so does a %s that is given as the cover of %s", async ([type, format]) => {
  await expectStripped((await transcode(sound, "audio", { format, cover: photos[type] })).path, type);
});

test.for([
  ["jpg", "mp3", episodes],
  ["png", "mka", episodes],
  ["jpg", "jpg", photos],
])("so does a %s that an operator's preset copies to %s", async ([type, extension, inputs]) => {
  const operator = { name: "copy", extension, args: ["-map", "0", "-c", "copy"], maxCores: 1 };
  await expectStripped((await transcode(inputs[type], "copy", {}, { operator })).path, type);
});

test("a cover that is kept as a text tag is dropped, with a warning", async () => {
  const tag = `COVERART=${(await readFile(photos.jpg)).toString("base64")}`;
  const input = await make("tagged.flac", ["-i", sound, "-metadata", tag]);
  const { path, codes } = await transcode(input, "audio", { format: "opus" });
  expect([(await readFile(path)).includes("COVERART"), codes]).toEqual([false, ["STREAM_DROPPED"]]);
});
