import * as z from "zod";

/** Most urgent first. */
export const priorities = ["urgent", "high", "normal", "low", "background"] as const;

export type Priority = (typeof priorities)[number];

export const priority = z.enum(priorities);

/** 0 for urgent, rising as priority falls. */
export function rank(priority: Priority): number {
  return priorities.indexOf(priority);
}

export function outranks(a: Priority, b: Priority): boolean {
  return rank(a) < rank(b);
}
