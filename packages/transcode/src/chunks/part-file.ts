import { createHash } from "node:crypto";
import type { Installation } from "@ffleet/ffmpeg";
import {
  encodedAudio,
  isWeb,
  type Part,
  type PartFile,
  type Plan,
  partEncoding,
  partSchema,
  readPartFile,
} from "@ffleet/media";
import { withFile } from "../probe/read-file.ts";
import { CannotSplit } from "./cannot-split.ts";

/** The same on every host that would make the same stream, whatever its cores. It does not identify the input. */
export function partFileName({ version, configuration }: Installation, plan: Plan, part: Part): string {
  const encoding = isWeb(plan) ? partEncoding(plan, part, 1) : [];
  // Parsing puts the keys in one order.
  const identity = JSON.stringify([version, [...configuration].sort(), partSchema.parse(part), encoding]);
  const hash = createHash("sha256").update(identity).digest("hex").slice(0, 16);
  return `${part.kind === "video" ? `video-${String(part.position).padStart(3, "0")}` : "audio"}-${hash}.mp4`;
}

/** Reads a part's file, and throws CannotSplit unless it holds what it should. */
export async function inspectPart(plan: Plan, part: Part, path: string): Promise<PartFile> {
  const file = await withFile(path, readPartFile);
  if (part.kind === "audio") {
    const filled = file.tracks.filter(({ packets }) => packets > 0);
    if (filled.length !== encodedAudio(plan).length) throw new CannotSplit("an audio track came out empty");
  } else {
    const frames = file.tracks[0]?.packets ?? 0;
    if (frames !== part.frames) {
      throw new CannotSplit(`chunk ${part.position} has ${frames} frames, not ${part.frames}`);
    }
  }
  return file;
}
