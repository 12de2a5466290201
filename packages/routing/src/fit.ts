import bytes from "bytes";
import { type Abilities, type HostRoot, isWaitedFor, type KnownHost, type Troubles } from "./abilities.ts";
import type { Needs } from "./needs.ts";
import { isWithin, type RootNeed, rootHolding, spellingsOf } from "./roots.ts";

/**
 * Whether a host can do a job. `maybe` is for a location that only the host can place, as it may lie in a root that
 * was unknown when the job was added, or lead into one through a link. `later` is for a host that is in trouble.
 */
export type Fit = { verdict: "yes" | "maybe" } | { verdict: "later" | "no"; why: string };

const worstFirst: Fit["verdict"][] = ["no", "later", "maybe", "yes"];

const yes: Fit = { verdict: "yes" };

function troubleWith({ path }: HostRoot, { isWritten }: RootNeed, troubles?: Troubles): Fit | undefined {
  const trouble = troubles?.roots[path];
  return trouble && (isWritten || !trouble.isReadable)
    ? { verdict: "later", why: trouble.problem }
    : undefined;
}

function fitRoot(need: RootNeed, all: HostRoot[], troubles?: Troubles): Fit {
  const holder = rootHolding(need.root, all);
  const isUsable = ({ isReadOnly }: HostRoot) => !(isReadOnly && need.isWritten);
  if (holder && isUsable(holder)) return troubleWith(holder, need, troubles) ?? yes;

  const mayHold = (root: string) => isWithin(root, need.root) && !need.outside.includes(root);
  const candidates = all.filter((root) => isUsable(root) && spellingsOf(root).some(mayHold));
  if (candidates.some((root) => !troubleWith(root, need, troubles))) return { verdict: "maybe" };
  const what = need.root === "" ? "a root that contains its input and output" : `the root ${need.root}`;
  const lack: Fit = { verdict: "no", why: `${what}${holder ? " to be writable" : ""}` };
  return (candidates[0] && troubleWith(candidates[0], need, troubles)) ?? lack;
}

/** Looking through a thousand features for each would cost more than the rest of a lease. */
const featureSets = new WeakMap<Abilities, Set<string>>();

function fitFeature(feature: string, abilities: Abilities, troubles?: Troubles): Fit {
  const features = featureSets.get(abilities) ?? new Set(abilities.features);
  featureSets.set(abilities, features);
  if (!features.has(feature)) return { verdict: "no", why: `the ${feature}` };
  const why = troubles?.features[feature];
  return why === undefined ? yes : { verdict: "later", why };
}

function fitSpace(disk: string, needed: number, troubles?: Troubles): Fit {
  const { problem, spareBytes = Infinity } = troubles?.disks[disk] ?? {};
  const more = needed > 0 ? `, and this job needs more than ${bytes(needed)}` : "";
  return spareBytes >= needed ? yes : { verdict: "later", why: `${problem}${more}` };
}

/** For `no`, `why` names what the job needs. Without `troubles`, it is the fit of the host when all is well. */
export function fit(needs: Needs, abilities: Abilities, troubles?: Troubles): Fit {
  const fits: Fit[] = [
    ...needs.places.map((need) => fitRoot(need, abilities.roots, troubles)),
    ...needs.features.map((feature) => fitFeature(feature, abilities, troubles)),
    ...Object.entries(needs.space).map(([disk, needed]) => fitSpace(disk, needed, troubles)),
    needs.memory <= abilities.memory ? yes : { verdict: "no", why: `${bytes(needs.memory)} of memory` },
  ];
  return fits.sort((a, b) => worstFirst.indexOf(a.verdict) - worstFirst.indexOf(b.verdict))[0] ?? yes;
}

export function canTry({ verdict }: Fit): boolean {
  return verdict === "yes" || verdict === "maybe";
}

/**
 * Whether some host is worth waiting for. If none is, any host takes the job and fails it with the cause, so that a
 * mistyped path is not waited on for ever.
 */
export function hasProspect(needs: Needs, hosts: KnownHost[]): boolean {
  return hosts.filter(isWaitedFor).some(({ abilities, awaySeconds }) => {
    const { verdict } = fit(needs, abilities);
    return verdict === "yes" || (verdict === "maybe" && awaySeconds === 0);
  });
}
