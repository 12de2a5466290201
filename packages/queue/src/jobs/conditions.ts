import { type Priority, priorities, type State } from "@ffleet/job";
import type { LuaList } from "../redis/script.ts";

/** Every condition given must hold. */
export interface JobQuery {
  states?: readonly State[];
  priority?: Priority;
  tenant?: string;
  group?: string;
  search?: string;
  isNewestFirst?: boolean;
}

/** A job, with the cursor that continues a listing after it. */
export interface Listed {
  id: string;
  state: State;
  cursor: string;
}

/** What a script needs in order to read one page of a listing. */
export interface PageRequest {
  states: readonly State[];
  conditions: string[][];
  isNewestFirst: boolean;
  after: string;
}

export interface ListedPage {
  listed: LuaList<Listed>;
  next?: string;
  isBehind: boolean;
}

/** For each condition, the scopes that a job may be in. */
export function scopesOf({ priority, tenant, group }: JobQuery): string[][] {
  return [
    (priority ? [priority] : priorities).map((name) => `priority:${name}`),
    ...(tenant === undefined ? [] : [[`tenant:${tenant}`]]),
    ...(group === undefined ? [] : [[`group:${group}`]]),
  ];
}
