import { readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, LeftAlone, type OutputFacts, qualityFloors } from "@ffleet/job";
import {
  areAtSameTimes,
  carriedStreams,
  crfRange,
  decodeCommand,
  isTrueCopy,
  lowerCrf,
  type MediaFacts,
  PacketPrints,
  parseScores,
  printArguments,
  type Reel,
  reelsOf,
  type Scored,
  type ShrinkPlan,
  type Source,
  sampleFiles,
  scoreOf,
  scoresCommand,
  slackOf,
  tooLittleSaving,
  totalDamage,
} from "@ffleet/media";
import type { Encoded } from "../encode/pass.ts";
import { countFrames, listLines } from "../probe/ffprobe.ts";
import { TaskDamage } from "../tasks/task-run.ts";
import { describeOutput } from "../verify/describe.ts";
import { compareWithSource, describeFile } from "./headers.ts";

/** The output is sound, but its samples have promised too much. With these facts it is encoded at a lower CRF. */
export class BelowFloor extends FleetError {
  readonly facts: MediaFacts;

  constructor(message: string, facts: MediaFacts) {
    super("VERIFY_FAILED", message);
    this.facts = facts;
  }
}

const failure = (problem: string) => new FleetError("VERIFY_FAILED", problem);

async function printsOf(tools: Tools, source: Source): Promise<PacketPrints> {
  const prints = new PacketPrints(source.facts);
  await listLines(tools, source, printArguments, (line) => prints.add(line));
  return prints;
}

/** Every frame must be at its time, and every other stream must have the source's bytes. */
async function comparePackets(tools: Tools, plan: ShrinkPlan, output: Source): Promise<void> {
  const streams = carriedStreams(output.facts);
  const { source, carried, video, shift } = plan;
  const own = await printsOf(tools, source);
  const made = await printsOf(tools, output);
  for (const [n, stream] of carried.entries()) {
    const [print, copy] = [own.of(stream), made.of(streams[n] ?? stream)];
    if (stream.index !== video.stream.index) {
      if (isTrueCopy(stream, source.facts, print, copy, shift)) continue;
      throw failure(`${stream.kind} stream ${stream.index} did not come out as it is in the input`);
    }
    // Nothing decodes that is shown before the first keyframe.
    const times = Float64Array.from(print.times)
      .sort()
      .slice(-(stream.extent?.packets ?? 0));
    const isTimed = !times.some(Number.isNaN);
    const found = Float64Array.from(copy.times).sort();
    if (times.length === found.length) {
      if (isTimed && !areAtSameTimes(times, found, shift))
        throw failure("the frames are not at the input's times");
      continue;
    }
    // Some codecs have packets that hold no frame.
    const frames = await countFrames(tools, source, stream.index, { from: -Infinity, to: Infinity });
    if (frames !== found.length)
      throw failure(`the video came out with ${found.length} frames, not ${frames}`);
  }
}

/** A broadcast is recorded from between two keyframes, and so draws complaints until its first frame. */
async function isDamaged(tools: Tools, { source, video }: ShrinkPlan, { damage }: Encoded): Promise<boolean> {
  if (damage.errors === 0 || source.facts.container !== "mpegts") return damage.errors > 0;
  const later = new TaskDamage(false);
  await tools.ffmpeg(decodeCommand(source, [video.stream]), { onStderr: (line) => later.add(line) });
  return later.noted.errors > 0;
}

async function scoreChecks(tools: Tools, plan: ShrinkPlan, finished: Omit<Reel, "places">) {
  const cwd = dirname(finished.source.path);
  const scored: Scored[] = [];
  for (const { reel, memory } of reelsOf(plan, plan.shrinking.checks, 2)) {
    await tools.ffmpeg(scoresCommand(plan, reel, finished), { cwd, memory });
    scored.push(...parseScores(await readFile(join(cwd, sampleFiles.scores), "utf8"), reel));
  }
  return scoreOf(scored);
}

/** Whatever the output lacks of its source is a failure. Throws LeftAlone if it is whole, and not worth having. */
export async function verifyShrunk(tools: Tools, plan: ShrinkPlan, encoded: Encoded): Promise<OutputFacts> {
  const { source, options, shrinking, shift } = plan;
  const { path } = encoded;
  if (await isDamaged(tools, plan, encoded))
    throw new LeftAlone("it has damaged frames, which an encode would keep for good");
  const own = await describeFile(tools, source.path, () => plan.video.stream);
  const { facts, video, loss } = await compareWithSource(tools, plan, own, path);
  if (loss || !video) throw failure(`the output has lost or changed ${loss}`);
  const output = { ...source, path, facts };
  await comparePackets(tools, plan, output);

  const savedBytes = shrinking.bytes.before - (await stat(path)).size;
  if (savedBytes <= options.minSaving * shrinking.bytes.before) throw tooLittleSaving(options);
  const { mean, worst } = await scoreChecks(tools, plan, { source: output, stream: video.index, shift });
  const slack = slackOf({ mean, worst }, qualityFloors[options.quality]);
  const [score, worstScore] = [Number(mean.toFixed(4)), Number(worst.toFixed(4))];
  if (!(slack >= 0)) {
    const problem = `at CRF ${shrinking.crf} it scores ${score}, and ${worstScore} at its worst, which is below ${options.quality} quality`;
    const crf = lowerCrf(shrinking.crf, slack, crfRange(options));
    if (crf === undefined) throw new LeftAlone(problem);
    throw new BelowFloor(problem, { ...source.facts, shrinking: { ...shrinking, crf } });
  }
  return {
    ...describeOutput(plan, { ...encoded, damage: totalDamage([]) }, facts, []),
    shrink: { crf: shrinking.crf, score, worstScore, savedBytes },
  };
}
