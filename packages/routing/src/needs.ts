import {
  encodersNeeded,
  type JobSpec,
  locationsRead,
  locationsWritten,
  needsSandbox,
  newerFieldsOf,
  outputsOf,
} from "@ffleet/job";
import { deletesOutputs, type HostRoot, hasSandbox, type KnownHost } from "./abilities.ts";
import { type RootNeed, rootNeedOf, spellingsOf } from "./roots.ts";

/** What a host must have to do a job. Jobs with equal needs share a route, so needs are coarse and sorted. */
export interface Needs {
  places: RootNeed[];
  /** See `Abilities`. */
  features: string[];
  /** In bytes. */
  memory: number;
  /** For each disk that was too full for the job, the bytes that must be spare. */
  space: Record<string, number>;
}

/** What a host has found out about a job that it cannot do. */
export interface Discovery {
  features?: string[];
  memory?: number;
  space?: Needs["space"];
  /** The roots that do not hold one of its locations. */
  outside?: HostRoot[];
}

const sortedSet = (items: string[]) => [...new Set(items)].sort();

/** Rounds up by at most an eighth, so that similar jobs get the same figure. */
export function coarse(bytes: number): number {
  const step = 2 ** Math.max(0, Math.floor(Math.log2(bytes)) - 3);
  return Math.ceil(bytes / step) * step;
}

export function knownRoots(hosts: Pick<KnownHost, "abilities">[]): string[] {
  return sortedSet(hosts.flatMap(({ abilities }) => abilities.roots.flatMap(spellingsOf)));
}

function rootNeedsOf(spec: JobSpec, known: string[], tried: string[]): RootNeed[] {
  const places = [
    ...locationsRead(spec).map((location) => rootNeedOf(location, false, known, tried)),
    ...locationsWritten(spec).map((location) => rootNeedOf(location, true, known, tried)),
  ];
  return sortedSet(places.map((need) => JSON.stringify(need))).map((json) => JSON.parse(json));
}

/** What a host needs in order to probe a file, which a token may bind to `folders`. */
export function needsToRead(location: string, known: string[], folders?: string[]): Needs {
  const features = folders ? ["field folders"] : [];
  return { places: [rootNeedOf(location, false, known, [])], features, memory: 0, space: {} };
}

/** It counts as reading, because a root whose disk is full takes no writes and is where deleting matters most. */
export function needsToDelete(location: string, known: string[]): Needs {
  return { ...needsToRead(location, known), features: [deletesOutputs] };
}

/** The needs that a request shows. `known` are the fleet's `knownRoots`. */
export function needsOf(spec: JobSpec, known: string[]): Needs {
  const features = [
    ...outputsOf(spec).flatMap(({ preset, options }) => [
      `preset ${preset}`,
      ...Object.keys(options).flatMap((name) =>
        options[name] === undefined ? [] : `option ${preset}.${name}`,
      ),
    ]),
    ...newerFieldsOf(spec).map((field) => `field ${field}`),
    ...(needsSandbox(spec) ? [hasSandbox] : []),
    ...encodersNeeded(spec).map((encoder) => `encoder ${encoder}`),
  ];
  return { places: rootNeedsOf(spec, known, []), features: sortedSet(features), memory: 0, space: {} };
}

/** A job's needs with a discovery added, and with its locations placed among the roots that are known by now. */
export function reviseNeeds(needs: Needs, spec: JobSpec, known: string[], found: Discovery): Needs {
  const tried = [
    ...needs.places.flatMap(({ root, outside }) => (root === "" ? outside : [])),
    ...(found.outside ?? []).flatMap(spellingsOf),
  ];
  const space = Object.entries({ ...needs.space, ...found.space }).map(([disk, bytes]) => [
    disk,
    coarse(bytes),
  ]);
  return {
    places: rootNeedsOf(spec, known, sortedSet(tried)),
    features: sortedSet([...needs.features, ...(found.features ?? [])]),
    memory: coarse(Math.max(needs.memory, found.memory ?? 0)),
    space: Object.fromEntries(space),
  };
}
