import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { type AudioPlan, copiedSound, id3HeaderBytes, id3Length } from "@ffleet/media";
import { type Encoded, type EncodeOptions, Passes } from "../encode/pass.ts";
import type { Earlier } from "../presets/preset.ts";
import { withInput } from "../probe/read-file.ts";
import { stageLabels } from "./labels.ts";

/** These are the new plan's to give. What else the earlier result warned of is still true of its sound. */
const ofLabels = /^(CHAPTER\w+|ENCODING_GUESSED|TAGS_DROPPED|STREAM_DROPPED|LOCATION_REMOVED)$/;

const pieceBytes = 4 * 2 ** 20;

/** Puts all that follows one MP3's tag after another's, byte for byte. */
async function copyFrames(tools: Tools, from: string, to: string): Promise<void> {
  const file = await open(to, "r+");
  try {
    let end = id3Length((await file.read(Buffer.alloc(id3HeaderBytes), 0, id3HeaderBytes, 0)).buffer);
    await file.truncate(end);
    await withInput(tools, from, async (read, size) => {
      for (let at = id3Length(await read(0, id3HeaderBytes)); at < size; at += pieceBytes) {
        const bytes = await read(at, Math.min(pieceBytes, size - at));
        await file.write(bytes, 0, bytes.length, end);
        end += bytes.length;
      }
    });
  } finally {
    await file.close();
  }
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
