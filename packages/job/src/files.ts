import * as z from "zod";
import { positiveSeconds } from "./duration.ts";
import { location } from "./location.ts";

/** Of a file, as opposed to a folder. */
export const fileLocation = location.refine(
  (text) => !/[/\\]\.{0,2}$/.test(text),
  "expected a location that ends in a file's name",
);

export const linkRequest = z.strictObject({
  location: location.transform((text) => text.replace(/(?<=[^/:])\/+$/, "")),
  expires: positiveSeconds.refine((value) => value <= 365 * 86_400, "expected at most 365d").prefault("1h"),
});
