import * as z from "zod";
import { positiveSeconds } from "./duration.ts";
import { location } from "./location.ts";

const endsInName = (text: string) => !/[/\\]\.{0,2}$/.test(text);

/** Of a file, as opposed to a folder. */
export const fileLocation = location.refine(endsInName, "expected a location that ends in a file's name");

export const linkRequest = z.strictObject({
  location: location
    .transform((text) => text.replace(/(?<=[^/:])\/+$/, ""))
    // An empty variable after "media://" must not publish the whole root.
    .refine(endsInName, "expected a file or a folder inside a root"),
  expires: positiveSeconds.refine((value) => value <= 365 * 86_400, "expected at most 365d").prefault("1h"),
});
