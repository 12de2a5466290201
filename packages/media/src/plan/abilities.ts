import { Unsupported } from "@ffleet/job";
import { trackFilters } from "../video/chain.ts";
import type { Abilities, Plan } from "./plan.ts";

/** Throws UNSUPPORTED unless this host's ffmpeg has the encoders and filters of a plan, and `otherFilters`. */
export function checkAbilities(plan: Plan, abilities: Abilities, otherFilters: string[] = []): void {
  const { tap } = plan;
  const video = tap?.kind === "frames" ? tap.video : plan.video;
  const parts = [...plan.audio, ...(video?.renditions ?? [])];
  const steps = [
    ...(video ? trackFilters(video) : []),
    ...parts.flatMap((part) => part.filters),
    ...(tap?.kind === "sound" ? tap.filters : []),
  ];
  const filters = [...steps.map((step) => step.replace(/[=[].*/s, "")), ...otherFilters];
  const encoders = parts.flatMap(({ encoder }) => encoder?.name ?? []);
  const missing = new Set([
    ...encoders.filter((name) => !abilities.encoders.has(name)).map((name) => `encoder ${name}`),
    ...filters.filter((name) => !abilities.filters.has(name)).map((name) => `filter ${name}`),
  ]);
  if (missing.size === 0) return;
  const names = [...missing].map((feature) => feature.replace(/(\w+) (.*)/, "the $2 $1"));
  throw new Unsupported(`this host's ffmpeg lacks ${names.join(" and ")}`, [...missing]);
}
