import fc from "fast-check";
import { expect, test } from "vitest";
import { stripPicture } from "./strip.ts";

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, "latin1")));
const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
const word = (value) => hex(value.toString(16).padStart(8, "0"));
const segment = (marker, ...data) =>
  bytes([0xff, marker], word(bytes(...data).length + 2).subarray(2), ...data);
const chunk = (type, data = "", crc = 0) => bytes(word(data.length), type, data, word(crc));

/** Little-endian, with an orientation and a pointer to a position. */
const exif = (orientation) =>
  bytes(
    hex(`49492a00 08000000 0200 1201030001000000 0${orientation}000000 2588040001000000 26000000 00000000`),
    "secret",
  );
const turned = hex("4d4d002a 00000008 0001 0112000300000001 00060000 00000000");

const jfif = "JFIF\0\x01\x01\0\0\x01\0\x01";
const scan = bytes(segment(0xda, "header"), hex("12 ff00 34 ffd0 56"));
const jpeg = (...parts) => bytes(hex("ffd8"), ...parts, hex("ffd9"));
const png = (...parts) => bytes("\x89PNG\r\n\x1a\n", chunk("IHDR", "size"), ...parts, chunk("IEND"));
const colours = [segment(0xe2, "ICC_PROFILE\0p3"), segment(0xee, "Adobe"), segment(0xdb, "\xff\xd9 table")];

test.each([
  ["EXIF", jpeg(segment(0xe1, "Exif\0\0", exif(1)), scan), jpeg(scan)],
  [
    "EXIF that turns it",
    jpeg(segment(0xe1, "Exif\0\0", exif(6)), scan),
    jpeg(segment(0xe1, "Exif\0\0", turned), scan),
  ],
  [
    "XMP, IPTC, a comment and an index of further pictures",
    jpeg(
      segment(0xe1, "http://ns.adobe.com/xap/1.0/\0secret"),
      segment(0xed, "Photoshop"),
      segment(0xfe, "secret"),
      segment(0xe2, "MPF\0"),
      ...colours,
      scan,
    ),
    jpeg(...colours, scan),
  ],
  ["a thumbnail", jpeg(segment(0xe0, jfif, "\x01\x01rgb"), scan), jpeg(segment(0xe0, jfif, "\0\0"), scan)],
  ["a comment between two scans", jpeg(scan, segment(0xfe, "secret"), scan), jpeg(scan, scan)],
  ["a video after the picture", bytes(jpeg(scan), "ftyp secret", jpeg(scan)), jpeg(scan)],
  ["stray bytes between segments", jpeg(colours[0], "\0\0\xff", scan), jpeg(colours[0], scan)],
  [
    "a PNG's text, time and private chunks",
    bytes(
      png(
        chunk("iTXt", "secret"),
        chunk("iCCP", "p3"),
        chunk("IDAT", "pixels"),
        chunk("tIME"),
        chunk("caBX"),
      ),
      "secret",
    ),
    png(chunk("iCCP", "p3"), chunk("IDAT", "pixels")),
  ],
  ["a PNG's EXIF", png(chunk("eXIf", exif(1))), png()],
  ["a PNG's EXIF that turns it", png(chunk("eXIf", exif(6))), png(chunk("eXIf", turned, 0xd6674b69))],
])("%s", (_, picture, stripped) => {
  expect(stripPicture(picture)).toEqual(stripped);
  expect(stripPicture(stripped)).toEqual(stripped);
});

test("a picture that is cut short anywhere still loses its metadata", () => {
  const pictures = fc.constantFrom(
    jpeg(segment(0xe1, "Exif\0\0", exif(6)), scan),
    png(chunk("eXIf", exif(6))),
  );
  fc.assert(
    fc.property(pictures, fc.nat(110), (picture, length) => {
      expect(stripPicture(picture.subarray(0, length)).includes("sec")).toBe(false);
    }),
  );
});
