import { appendFile, truncate } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { type AudioPlan, copiedSound, id3End } from "@ffleet/media";
import { type Encoded, type EncodeOptions, Passes } from "../encode/pass.ts";
import type { Earlier } from "../presets/preset.ts";
import { withFile, withInput } from "../probe/read-file.ts";
import { stageLabels } from "./labels.ts";

/** These are the new plan's to give. What else the earlier result warned of is still true of its sound. */
const ofLabels = /^(CHAPTER\w+|ENCODING_GUESSED|TAGS_DROPPED|STREAM_DROPPED|LOCATION_REMOVED)$/;

const pieceBytes = 4 * 2 ** 20;

/** Puts all that follows one MP3's tag after another's, byte for byte. */
async function copyFrames(tools: Tools, from: string, to: string): Promise<void> {
  await truncate(to, await withFile(to, id3End));
  await withInput(tools, from, async (read, size) => {
    for (let at = await id3End(read); at < size; at += pieceBytes)
      await appendFile(to, await read(at, Math.min(pieceBytes, size - at)));
  });
}

/** Gives the sound of an earlier output this plan's tags, cover and chapters. */
export async function relabelAudio(
  tools: Tools,
  plan: AudioPlan,
  earlier: Earlier,
  options: EncodeOptions,
): Promise<Encoded> {
  const { loudness, edit, warnings } = earlier.facts;
  const path = join(options.folder, plan.output.name);
  const write = await stageLabels(new Passes(tools, plan, options), plan, edit);
  const damage = await write(plan, copiedSound(plan, earlier.path), 1);
  if (plan.format === "mp3") await copyFrames(tools, earlier.path, path);
  const kept = warnings.filter(({ code }) => !ofLabels.test(code));
  return {
    path,
    damage,
    facts: { warnings: kept, ...(loudness && { loudness }), ...(edit && { edit }) },
  };
}
