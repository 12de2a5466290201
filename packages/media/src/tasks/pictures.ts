import { videoEncoderNamed } from "@ffleet/job";
import { audioCost } from "../plan/cost.ts";
import type { Encoder, Plan, Rendition, VideoTrack } from "../plan/plan.ts";
import { isSameSize } from "../video/geometry.ts";
import { type Decode, isCuttable, type VideoPlan } from "./decode.ts";
import type { Task } from "./task.ts";

/** One encoded stream of a decode. */
export interface Picture {
  plan: VideoPlan;
  rendition: Rendition;
}

/** An encoder's settings, without those that only place its keyframes, order its frames and cap its bitrate. */
function qualityOf(encoder: Encoder | undefined): string {
  const known = videoEncoderNamed(encoder?.name ?? "");
  const { [known?.parametersOption ?? ""]: parameters = "", ...all } = encoder?.options ?? {};
  const options = Object.entries(all).filter(([name]) => !["g", "maxrate", "bufsize"].includes(name));
  const structural = [known?.fixedKeyframes, known?.noBFrames].join(":").split(":");
  const rest = String(parameters)
    .split(":")
    .filter((item) => item && !structural.includes(item) && !item.startsWith("fps"));
  return JSON.stringify([encoder?.name, options.sort(([a], [b]) => (a < b ? -1 : 1)), rest]);
}

function agrees(video: VideoTrack, { plan, rendition }: Picture): boolean {
  const [own] = video.renditions;
  const ladder = plan.video;
  return (
    ladder.steady !== undefined &&
    !ladder.padding &&
    isSameSize(own, rendition) &&
    (own.ceiling === undefined || own.ceiling === rendition.ceiling) &&
    qualityOf(own.encoder) === qualityOf(rendition.encoder) &&
    String(video.overlay) === String(ladder.overlay)
  );
}

const ownPictures = (plan: VideoPlan) => plan.video.renditions.map((rendition) => ({ plan, rendition }));

/** An output's pictures, largest first. An MP4 takes a ladder's rung where their settings agree. */
export function picturesOf({ plans, isSteady }: Decode, plan: VideoPlan): Picture[] {
  if (plan.video.steady || !isSteady) return ownPictures(plan);
  const rung = plans
    .filter(isCuttable)
    .flatMap(ownPictures)
    .find((picture) => agrees(plan.video, picture));
  return rung ? [rung] : ownPictures(plan);
}

/** The plans that have pictures of their own to encode. */
export function encodingPlans(decode: Decode): VideoPlan[] {
  return decode.plans.filter(isCuttable).filter((plan) => picturesOf(decode, plan)[0]?.plan === plan);
}

/** With the length of the media that it reads. Each plan counts a decode, so their sum errs on the safe side. */
export function taskCost(decode: Decode, { chunk, hasSound }: Task) {
  const mediaSeconds = chunk?.seconds ?? decode.plans[0].mediaSeconds ?? 0;
  const sound = audioCost(hasSound ? decode.plans.flatMap(({ audio }) => audio) : [], mediaSeconds);
  if (!chunk) return { cost: sound, mediaSeconds };
  const plans = encodingPlans(decode);
  const sum = (of: (plan: Plan) => number) => plans.reduce((total, plan) => total + of(plan), 0);
  const cost = {
    maxCores: Math.max(...plans.map(({ cost }) => cost.maxCores)),
    memory: {
      base: sum(({ cost }) => cost.memory.base),
      perThread: sum(({ cost }) => cost.memory.perThread),
    },
    cpuPerSecond:
      sound.cpuPerSecond + sum(({ cost, audio }) => cost.cpuPerSecond - audioCost(audio).cpuPerSecond),
  };
  return { cost, mediaSeconds };
}
