import type { Tags } from "../probe/facts.ts";
import type { Ledger } from "./ledger.ts";

/** Outputs are often public, and a phone writes where it stood into every recording. XMP can hold that too. */
const location = /location|gps|iso6709|xyz|xmp/i;

/** These describe the source's container or encoding, and would be false of the output. */
const stale =
  /^(encoder|major_brand|minor_version|compatible_brands|itunsmpb|tlen|duration|bps|_statistics_.*)$/i;

/** A picture as text, with whatever its own metadata says. */
const picture = /^(coverart|coverartmime|metadata_block_picture)$/i;

/** A player would apply these on top of a new level. */
export const levelTags = /^(replaygain_.*|r128_.*|itunnorm)$/i;

export function isRemoved(name: string): boolean {
  return location.test(name) || stale.test(name) || picture.test(name);
}

/** Removes what must not be copied from the source's tags: an empty value deletes a tag. */
export function tagRemovals(tags: Tags, ledger: Ledger, also?: RegExp): string[] {
  const names = Object.keys(tags);
  if (names.some((name) => location.test(name) && !/xmp/i.test(name))) {
    ledger.warn("LOCATION_REMOVED", "dropped the tags that say where it was recorded");
  }
  if (names.some((name) => picture.test(name))) {
    ledger.warn(
      "STREAM_DROPPED",
      "dropped a cover that is kept as a text tag, which ffmpeg does not read as a picture",
    );
  }
  return names
    .filter((name) => isRemoved(name) || also?.test(name))
    .flatMap((name) => ["-metadata", `${name}=`]);
}

export function tagArguments(tags: Record<string, string | undefined>, specifier = ""): string[] {
  return Object.entries(tags).flatMap(([name, value]) =>
    value === undefined ? [] : [`-metadata${specifier}`, `${name}=${value}`],
  );
}
