import { mkdtemp } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, resolveRecipe, videoEncoders } from "@ffleet/job";
import {
  type CrfTrial,
  type Device,
  onDevice,
  type Plan,
  paceCommand,
  parseTrialScore,
  renditionNames,
  search,
  sessionsCommand,
  slackOf,
  trialSample,
  trialSampleCommand,
  trialScoreCommand,
} from "@ffleet/media";
import { encode, verify } from "../carry-out.ts";
import { examine, planOutput } from "../prepare.ts";

/** What a hardware encoder has shown on this host. */
export interface Proof {
  device: Device;
  /** Of 1080p, by the encoder alone. */
  framesPerSecond: number;
  /** Why its device has no `capping`. */
  ladderFailure?: unknown;
}

/** The decibels of SSIM by which a rung may fall short, as it has a ceiling and more keyframes. */
const rungAllowance = 2;

const paceMs = 400;

const decibelsAbove = (score: number, target: number) =>
  slackOf({ mean: score, worst: score }, { mean: target, worst: target });

/** The most sessions that a device opens at once, up to `most`. Throws ffmpeg's failure if it opens none. */
export async function countSessions(tools: Tools, device: Device, most: number): Promise<number> {
  await tools.ffmpeg(sessionsCommand(device, 1));
  let [opened, refused] = [1, most + 1];
  for (let count = most; refused - opened > 1; count = Math.floor((opened + refused) / 2)) {
    if (await tools.ffmpeg(sessionsCommand(device, count)).catch(() => undefined)) opened = count;
    else refused = count;
  }
  return opened;
}

/** From its first frame on, as a device may take a second to open. */
async function measurePace(tools: Tools, device: Device): Promise<number> {
  const enough = new AbortController();
  let first: { frames: number; at: number } | undefined;
  let pace = 0;
  function onProgress({ frames }: { frames: number }) {
    if (frames === 0) return;
    const at = performance.now();
    first ??= { frames, at };
    pace = Math.round((1000 * (frames - first.frames)) / Math.max(1, at - first.at));
    if (at - first.at > paceMs) enough.abort();
  }
  await tools.ffmpeg(paceCommand(device), { signal: enough.signal, onProgress }).catch((error: unknown) => {
    if (error !== enough.signal.reason) throw error;
  });
  return pace;
}

/**
 * Takes a sample through `web` and `hls` on a device, with all their checks, and finds the quality at which it scores
 * as the software encoder does. Throws the cause if it cannot. `sessions` are those that it may use at once.
 */
export async function proveDevice(
  tools: Tools,
  tried: Device,
  sessions: number,
  cwd: string,
): Promise<Proof> {
  const { codec, quality: range } = tried.encoder;
  const web = resolveRecipe({ preset: "web", options: { codec } });
  const hls = resolveRecipe({
    preset: "hls",
    options: { codec, heights: trialSample.heights.slice(0, sessions) },
  });
  await tools.ffmpeg(trialSampleCommand, { cwd });
  const source = await examine(tools, join(cwd, trialSample.name), [web, hls]);
  const [mp4, ladder] = [await planOutput(tools, source, web), await planOutput(tools, source, hls)];

  async function scoreOf(plan: Plan, { isChecked }: { isChecked: boolean }): Promise<number> {
    const encoded = await encode(tools, plan, { folder: await mkdtemp(join(cwd, "run-")), threads: 1 });
    if (isChecked) await verify(tools, plan, encoded);
    const { video, kind } = plan;
    const playlist = video && kind === "hls" ? `${renditionNames({ ...plan, video }).video[0]}.m3u8` : "";
    const made = relative(cwd, join(encoded.path, playlist));
    return parseTrialScore((await tools.ffmpeg(trialScoreCommand(made), { cwd })).stderr);
  }

  const target = await scoreOf(mp4, { isChecked: false });
  const steps = { ...range, slope: 0.4 / range.perCrf };
  const trials: CrfTrial[] = [];
  let step = search(trials, steps, Infinity);
  for (; "next" in step; step = search(trials, steps, Infinity)) {
    const plan = onDevice(mp4, { ...tried, quality: step.next }, "veryfast");
    const score = await scoreOf(plan, { isChecked: trials.length === 0 });
    trials.push({ crf: step.next, slack: decibelsAbove(score, target), bytes: 1 });
  }
  const worse = (when: string) =>
    new FleetError("VERIFY_FAILED", `its picture is worse than ${videoEncoders[codec].name}'s ${when}`);
  if ("missed" in step) throw worse("even at its best");

  const device = { ...tried, quality: step.chosen.crf };
  const framesPerSecond = await measurePace(tools, device);
  let ladderFailure: unknown;
  for (const capping of tried.encoder.cappings) {
    try {
      const score = await scoreOf(onDevice(ladder, { ...device, capping }, "veryfast"), { isChecked: true });
      // Where the bitrate decides, there is no setting that could mean something else under a ceiling.
      if (capping === "quality" && decibelsAbove(score, target) < -rungAllowance)
        throw worse("under a ceiling");
      return { device: { ...device, capping }, framesPerSecond };
    } catch (error) {
      ladderFailure = error;
    }
  }
  return { device, framesPerSecond, ladderFailure };
}
