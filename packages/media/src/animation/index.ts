export * from "./commands.ts";
export { type AnimationPlan, planAnimation } from "./plan-animation.ts";
