import { afterAll, beforeAll } from "vitest";
import which from "which";
import { Rig } from "../support/rig.ts";
import { installShim } from "../support/shim.ts";

/** One fleet for a whole file, and a shim for it. The worker has the shim on its own PATH, as it may on a laptop. */
export function useShimFleet() {
  const rig = new Rig();
  const shim = {} as Awaited<ReturnType<typeof installShim>>;
  beforeAll(async () => {
    await rig.redis.start();
    Object.assign(shim, await installShim(rig));
    const commands = which.sync("bwrap", { nothrow: true }) ? "sandboxed" : "trusted";
    await rig.worker({ FFLEET_COMMANDS: commands, FFLEET_ROOTS: `media=${rig.root}`, PATH: shim.path });
  });
  afterAll(() => rig.close());
  return { rig, shim };
}
