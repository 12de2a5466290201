import { messageOf, type Root } from "@ffleet/job";
import type { Watch } from "../backend.ts";
import { showRoot } from "../roots.ts";
import type { Origin } from "./origin.ts";
import type { Scratch } from "./scratch.ts";

/** Requests cost money, so a server that is well is asked seldom. */
const trustMs = 30_000;

export function watchRemote(root: Root, origin: Origin, scratch: Scratch): Watch {
  const label = showRoot(root);
  let trustedUntil = 0;
  const doubt = () => void (trustedUntil = 0);

  async function check(): Promise<string | undefined> {
    await scratch.sweep();
    const problem = await scratch.problem();
    if (problem || performance.now() < trustedUntil) return problem;
    // Before the answer, so that it does not undo a doubt that came meanwhile.
    trustedUntil = performance.now() + trustMs;
    try {
      await origin.ping(root.path);
      return undefined;
    } catch (error) {
      doubt();
      return `root ${label} cannot be used: ${messageOf(error)}`;
    }
  }
  return { root, label, disk: scratch.disk, check, doubt };
}
