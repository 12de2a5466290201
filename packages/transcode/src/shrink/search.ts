import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, LeftAlone, qualityFloors } from "@ffleet/job";
import {
  type CrfTrial,
  checkInputIsWhole,
  choosePlaces,
  codecDelays,
  crfRange,
  estimateBytes,
  Ledger,
  type MediaFacts,
  mainVideo,
  PacketTally,
  type Place,
  packetListArguments,
  parseScores,
  parseSizes,
  reelsOf,
  type Scored,
  type ShrinkOptions,
  type ShrinkPlan,
  SizeList,
  type Source,
  sampledSlack,
  sampleFiles,
  samplesCommand,
  scoreOf,
  scoresCommand,
  search,
  shrinkCommand,
  shrinkPlan,
  tooLittleSaving,
  videoStreams,
  whyNotShrunk,
  withPackets,
} from "@ffleet/media";
import type { Scratch } from "../presets/preset.ts";
import { listLines } from "../probe/ffprobe.ts";
import { withInput } from "../probe/read-file.ts";
import { sampleFirstFrames } from "../probe/sample-video.ts";
import { compareWithSource, type Description, describeFile, mendHeaders, unseenLoss } from "./headers.ts";

const trialSeconds = 0.5;

/** How ffmpeg says that an encoder or a muxer will not take what it is given. */
const refusal =
  /Error initializing output|Could not write header|Error while opening encoder|Could not open encoder/;

/** Makes the first moment of the real output, which shows whether this host's ffmpeg carries all that the file has. */
async function assertCarried(tools: Tools, whole: ShrinkPlan, own: Description, cwd: string): Promise<void> {
  const unseen = await unseenLoss(tools, whole, own);
  if (unseen) throw new LeftAlone(`it has ${unseen}, which a new .${whole.options.format} would lose`);
  const { start } = whole.source.facts;
  // Only Matroska has a track that has no packets yet.
  const carried = whole.carried.filter(
    ({ extent }) =>
      ["matroska", "webm"].includes(whole.muxer) || !extent || extent.start < start + trialSeconds / 2,
  );
  const plan = {
    ...whole,
    carried: carried.some(({ index }) => index === whole.video.stream.index) ? carried : whole.carried,
  };
  const seconds = trialSeconds + (plan.video.stream.extent?.start ?? start) - start;
  const { base, perThread } = plan.cost.memory;
  await tools
    .ffmpeg(shrinkCommand(plan, 1, seconds), { cwd, memory: base + perThread })
    .catch((error: unknown) => {
      const { stderr = "" } = error instanceof FleetError ? error : {};
      if (!refusal.test(stderr) || /No space left|Cannot allocate/.test(stderr)) throw error;
      const why = /\[error\] (.*)/.exec(stderr)?.[1] ?? "";
      throw new LeftAlone(
        `this host's ffmpeg cannot write it as ${plan.options.codec} in .${plan.options.format}: ${why}`,
      );
    });
  const path = join(cwd, plan.output.name);
  await mendHeaders(tools, plan, path);
  const { loss } = await compareWithSource(tools, plan, own, path);
  await rm(path);
  if (loss) throw new LeftAlone(`this host's ffmpeg would lose or change ${loss}`);
}

/** Encodes the samples at a plan's CRF, and measures them. */
async function tryPlan(
  tools: Tools,
  plan: ShrinkPlan,
  samples: Place[],
  frames: number,
  cwd: string,
): Promise<CrfTrial> {
  const isWhole = samples.length === 1;
  const read = (name: string) => readFile(join(cwd, name), "utf8");
  const scored: Scored[] = [];
  const sizes: number[][] = [];
  for (const { reel, memory } of reelsOf(plan, samples, 1)) {
    await tools.ffmpeg(samplesCommand(plan, reel, isWhole), { cwd, memory });
    await tools.ffmpeg(scoresCommand(plan, reel), { cwd, memory });
    scored.push(...parseScores(await read(sampleFiles.scores), reel));
    sizes.push(...parseSizes(await read(sampleFiles.sizes), reel).filter((_, n) => !reel[n]?.isExtreme));
  }
  const slack = sampledSlack(scoreOf(scored), qualityFloors[plan.options.quality], isWhole);
  return { crf: plan.shrinking.crf, slack, bytes: estimateBytes(plan, sizes, frames) };
}

function assertShrinkable(tools: Tools, facts: MediaFacts): void {
  const reason = whyNotShrunk(facts, tools.installation.isPipelined);
  if (reason) throw new LeftAlone(reason);
}

/** The facts with every packet listed, and what the main video's packets weigh. */
async function listPackets(tools: Tools, { path, facts }: Source) {
  const tally = new PacketTally(facts);
  const lists = new Map(videoStreams(facts).map((stream) => [stream.index, new SizeList(stream)]));
  await listLines(tools, { path, facts }, packetListArguments, (line) => {
    for (const list of [tally, ...lists.values()]) list.add(line);
  });
  checkInputIsWhole(facts, tally, { errors: 0, lostPackets: {} });
  const listed = withPackets(facts, tally, true);
  const video = mainVideo(videoStreams(listed));
  const sizes = video?.extent && lists.get(video.index)?.sizes;
  if (!sizes) throw new LeftAlone("its video has no frames");
  return { listed, video, sizes };
}

async function findShrinking(
  tools: Tools,
  given: Source,
  options: ShrinkOptions,
  scratch: Scratch,
): Promise<MediaFacts> {
  const { path } = given;
  const { decoders, isPipelined } = tools.installation;
  const probed = await sampleFirstFrames(tools, given);
  assertShrinkable(tools, probed);
  // The plan passes the job on to a host that has the decoder.
  if (!decoders.has(mainVideo(videoStreams(probed))?.codec ?? "")) return probed;
  const { listed, video, sizes } = await listPackets(tools, { path, facts: probed });
  const own = await describeFile(tools, path, () => video);
  const facts = { ...listed, tags: own.headers.format.tags };
  assertShrinkable(tools, facts);
  const { refusal, hdr } = own.picture;
  if (refusal) throw new LeftAlone(refusal);

  const before = await withInput(tools, path, async (_, size) => size);
  const mostBytes = sizes.bytes - options.minSaving * before;
  if (mostBytes <= 0) throw tooLittleSaving(options);
  const delays = facts.container === "matroska" ? await withInput(tools, path, codecDelays) : [];
  const { samples, checks } = choosePlaces(sizes);
  const shrinkingAt = ({ crf, bytes }: Omit<CrfTrial, "slack">) => ({
    crf,
    hdr,
    checks,
    delays,
    bytes: { before, after: Math.round(before - sizes.bytes + bytes) },
  });
  const planAt = (crf: number) =>
    shrinkPlan(
      { source: { path, facts, isPipelined }, ledger: new Ledger(facts), abilities: tools.installation },
      options,
      shrinkingAt({ crf, bytes: 0 }),
    );

  const cwd = await scratch();
  const range = crfRange(options);
  await assertCarried(tools, planAt(range.highest), own, cwd);
  const trials: CrfTrial[] = [];
  let step = search(trials, range, mostBytes);
  for (; "next" in step; step = search(trials, range, mostBytes))
    trials.push(await tryPlan(tools, planAt(step.next), samples, sizes.times.length, cwd));
  const { bytes, crf } = "chosen" in step ? step.chosen : step.missed;
  if (bytes > mostBytes) throw tooLittleSaving(options);
  if ("missed" in step) throw new LeftAlone(`even CRF ${crf} does not reach ${options.quality} quality`);
  return { ...facts, shrinking: shrinkingAt(step.chosen) };
}

/** The facts with the CRF at which their video is to be encoded, or with the reason why it is not. */
export function searchQuality(
  tools: Tools,
  source: Source,
  options: ShrinkOptions,
  scratch: Scratch,
): Promise<MediaFacts> {
  return findShrinking(tools, source, options, scratch).catch((error: unknown) => {
    if (!(error instanceof LeftAlone)) throw error;
    return { ...source.facts, shrinking: error.message };
  });
}
