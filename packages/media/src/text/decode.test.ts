import { expect, test } from "vitest";
import { decodeText } from "./decode.ts";

const french = "Voilà, c’est l’été. À bientôt";

test.each([
  ["UTF-8", Buffer.from(french), french],
  ["UTF-8 with a byte order mark", Buffer.from(`\ufeff${french}`), french],
  ["UTF-16", Buffer.from(`\ufeff${french}`, "utf16le"), french],
  ["Windows-1252", Buffer.from(french.replaceAll("’", "\x92"), "latin1"), french],
  ["Windows-1251", Buffer.from("cff0e8e2e5f22c20eae0ea20e4e5ebe03f", "hex"), "Привет, как дела?"],
  ["Shift JIS", Buffer.from("82b182f182c982bf82cd81418cb38b4382c582b782a9", "hex"), "こんにちは、元気ですか"],
  ["no bytes", Buffer.alloc(0), ""],
])("reads %s", (_, bytes, text) => {
  expect(decodeText(bytes)).toBe(text);
});
