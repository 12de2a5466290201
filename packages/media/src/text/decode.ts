import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { FleetError } from "@ffleet/job";
import { detect } from "chardet";

/** Reads text in whichever encoding it was saved. Throws INPUT_UNREADABLE for one that browsers do not read either. */
export function decodeText(bytes: Uint8Array, encoding = detect(bytes) ?? "utf-8"): string {
  try {
    return legacyHookDecode(bytes, encoding);
  } catch (cause) {
    throw new FleetError("INPUT_UNREADABLE", `text in ${encoding} is not read; save it as UTF-8`, { cause });
  }
}
