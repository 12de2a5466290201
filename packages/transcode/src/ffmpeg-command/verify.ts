import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { contentTypeOf, extensionOf, FleetError, hasCode, outputFolder, type Warning } from "@ffleet/job";
import {
  type CommandPlan,
  checkCommandLengths,
  checkInputIsWhole,
  isFullLength,
  isMappingPlain,
  isStill,
  lostByOperator,
  type MediaFacts,
  pictureContainer,
  readAnimatedWebp,
  type Source,
  videoStreams,
} from "@ffleet/media";
import type { Encoded } from "../encode/pass.ts";
import { tallyPackets } from "../probe/ffprobe.ts";
import { probe } from "../probe/probe.ts";
import { withFile } from "../probe/read-file.ts";
import { sampleFirstFrames } from "../probe/sample-video.ts";
import { writtenIn } from "./folder.ts";
import { mapStreams } from "./run.ts";

const isTimed = (name: string) => /^(audio|video)\//.test(contentTypeOf(extensionOf(name)));

/** A command may write what ffprobe does not read back, such as subtitles or raw samples. */
export async function readIfMedia(tools: Tools, path: string) {
  try {
    const container = await withFile(path, async (read) => pictureContainer(await read(0, 64)));
    return container === "webp_anim" ? await withFile(path, readAnimatedWebp) : await probe(tools, path);
  } catch (error) {
    if (!(error instanceof FleetError && hasCode(error, "INPUT_UNREADABLE", "INPUT_TRUNCATED"))) throw error;
    if (!isTimed(path)) return undefined;
    throw new FleetError("VERIFY_FAILED", "the output is not readable", error);
  }
}

/** So many of a folder's files are read back. */
const mostProbed = 8;

/** The segments of a playlist cannot be read one by one. */
async function verifyFolder(tools: Tools, folder: string): Promise<undefined> {
  const files = (await writtenIn(folder)).filter(({ bytes }) => bytes > 0);
  if (files.length === 0) throw new FleetError("VERIFY_FAILED", "the command wrote nothing");
  if (files.some(({ name }) => /\.(m3u8|mpd)$/i.test(name))) return;
  const timed = files.filter(({ name }) => isTimed(name));
  for (const { name } of timed.slice(0, mostProbed)) await readIfMedia(tools, join(folder, name));
}

/** Checks what can be known without understanding the arguments. Returns the output's facts, if it is media. */
export async function verifyCommand(
  tools: Tools,
  plan: CommandPlan,
  { path, damage }: Encoded,
): Promise<MediaFacts | undefined> {
  if (plan.output.name === outputFolder) return verifyFolder(tools, path);
  const { size } = await stat(path).catch(() => ({ size: 0 }));
  if (size === 0) throw new FleetError("VERIFY_FAILED", "the command wrote nothing");
  const output = await readIfMedia(tools, path);
  if (output?.streams.length === 0) throw new FleetError("VERIFY_FAILED", "the output has no streams");
  if (!plan.isComparable) return output;
  // Only a complaint of ffmpeg's is a reason to read all of an input of which a job has asked for a part.
  const isExcused = !plan.command.operator && !plan.keepsLength;
  if (damage.errors === 0 && (isExcused || (output && isFullLength(plan, output)))) return output;

  const input = await tallyPackets(tools, plan.source);
  checkInputIsWhole(plan.source.facts, input, damage);
  if (!output) return undefined;
  const made =
    output.container === "webp_anim" ? undefined : await tallyPackets(tools, { path, facts: output });
  checkCommandLengths(plan, made, output, input);
  return output;
}

/** Warnings that name what the output lacks of its source. */
export async function compareOperator(
  tools: Tools,
  plan: CommandPlan,
  { path, facts }: Source,
): Promise<Warning[]> {
  const hasSideData = videoStreams(plan.source.facts).some(({ sideData = [] }) => sideData.length > 0);
  const output = hasSideData ? await sampleFirstFrames(tools, { path, facts }) : facts;
  const isPlain = isStill(output) || isMappingPlain(plan, output);
  const mapping = isPlain ? undefined : await mapStreams(tools, plan, dirname(dirname(path)));
  return lostByOperator(plan, output, mapping);
}
