export { webpFrames } from "../picture/webp.ts";
export * from "./commands.ts";
export { type AnimationPlan, planAnimation } from "./plan-animation.ts";
