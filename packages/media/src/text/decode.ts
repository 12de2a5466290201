import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { FleetError } from "@ffleet/job";
import { analyse, detect } from "chardet";

/** Reads text in whichever encoding it was saved. Throws INPUT_UNREADABLE for one that browsers do not read either. */
export function decodeText(bytes: Uint8Array, encoding = detect(bytes) ?? "utf-8"): string {
  try {
    return legacyHookDecode(bytes, encoding);
  } catch (cause) {
    throw new FleetError("INPUT_UNREADABLE", `ffleet cannot read text in ${encoding}; save it as UTF-8`, {
      cause,
    });
  }
}

/** The likely encoding that fits a text's stated language, if there is one. A few lines fit several about as well. */
export function encodingIn(language: string, bytes: Uint8Array): string | undefined {
  const matches = analyse(bytes);
  const least = (matches[0]?.confidence ?? 0) / 2;
  return matches.find(({ lang, confidence }) => lang === language && confidence > least)?.name;
}
