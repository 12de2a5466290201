import type { Offer } from "./abilities.ts";
import { canTry, fit } from "./fit.ts";
import { knownRoots, type Needs } from "./needs.ts";
import { isNamed, type RootNeed } from "./roots.ts";

export const noNeeds: Needs = { places: [], features: [], memory: 0, space: {} };

type Host = Pick<Offer, "abilities"> & Partial<Pick<Offer, "troubles">>;

/** A name that no host has could be anything that a producer has typed, so all of them are one need: some new root. */
function withoutUnknownName(need: RootNeed, known: string[]): RootNeed {
  return isNamed(need.root) && !known.includes(need.root) ? { ...need, root: "", outside: known } : need;
}

function oneByOne({ places, features, memory, space }: Needs): Needs[] {
  return [
    ...places.map((need) => ({ ...noNeeds, places: [need] })),
    ...features.map((feature) => ({ ...noNeeds, features: [feature] })),
    ...Object.entries(space).map(([disk, bytes]) => ({ ...noNeeds, space: { [disk]: bytes } })),
    ...(memory > 0 ? [{ ...noNeeds, memory }] : []),
  ];
}

function together(all: Needs[]): Needs {
  return {
    places: all.flatMap(({ places }) => places),
    features: all.flatMap(({ features }) => features),
    memory: Math.max(0, ...all.map(({ memory }) => memory)),
    space: Object.assign({}, ...all.map(({ space }) => space)),
  };
}

/**
 * The few of a job's needs that keep it from the hosts which cannot do it: at most one for each, and those of `before`
 * that it still has. They vary with how the hosts differ, and hardly with what jobs ask for.
 */
export function lacksOf(needs: Needs, hosts: Host[], before = noNeeds): Needs {
  const known = knownRoots(hosts);
  const places = needs.places.map((need) => withoutUnknownName(need, known));
  const all = new Map(oneByOne({ ...needs, places }).map((need) => [JSON.stringify(need), need]));
  const lacked = new Set(oneByOne(before).map((need) => all.get(JSON.stringify(need))));
  const lacks = () => together([...all.values()].filter((need) => lacked.has(need)));
  for (const { abilities, troubles } of hosts) {
    const whole = fit(needs, abilities, troubles);
    const isEnough = (some: Needs) => fit(some, abilities, troubles).verdict === whole.verdict;
    if (!canTry(whole) && !isEnough(lacks())) lacked.add([...all.values()].find(isEnough));
  }
  return lacks();
}
