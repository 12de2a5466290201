import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { type Damage, noteDamage, type Part, type Plan, partCommand, sealBox } from "@ffleet/media";
import { type EncodeOptions, Passes } from "../encode/pass.ts";
import { presetNamed } from "../presets/registry.ts";
import { requireSplittable } from "./cannot-split.ts";
import { inspectPart } from "./part-file.ts";

const name = "part.mp4";

/** Encodes one part into a folder, checks it, and returns its path. Throws CannotSplit if its frames are not all there. */
export async function encodePart(
  tools: Tools,
  plan: Plan,
  part: Part,
  options: EncodeOptions,
): Promise<string> {
  requireSplittable(plan);
  await presetNamed(plan.kind).stage?.(tools, plan, options.folder);
  const damage: Damage = { errors: 0, lostPackets: {} };
  // What a decoder says on its way from a seek to the first frame is no damage, or is the previous chunk's.
  let isInside = part.kind === "audio" || part.position === 0;
  const passes = new Passes(tools, { mediaSeconds: part.seconds }, options);
  await passes.run(partCommand(plan, part, options.threads, name), 1, (line) => {
    isInside ||= line.includes("[info] Output #0");
    if (isInside) noteDamage(damage, line);
  });
  const path = join(options.folder, name);
  await inspectPart(plan, part, path);
  await appendFile(path, sealBox(damage));
  return path;
}
