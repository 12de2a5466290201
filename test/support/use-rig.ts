import { operatorPreset } from "@ffleet/job";
import { rememberHost, Store } from "@ffleet/queue";
import { onTestFinished } from "vitest";
import { pacedPresets, Rig } from "./rig.ts";

/** A rig that closes with the test. Its Redis has not been started. */
export function useRig() {
  const rig = new Rig();
  onTestFinished(() => rig.close());
  return rig;
}

/** A rig with its Redis running, which takes jobs for the paced presets before any worker has offered them. */
export async function useFleet() {
  const rig = useRig();
  await rig.redis.start();
  const store = new Store({ address: rig.redis.socket, prefix: "ffleet" });
  const presets = pacedPresets.map((preset) => operatorPreset.parse(preset));
  await rememberHost(store, "gone", { roots: [], features: [], presets, memory: 0 }, 0).finally(() =>
    store.close(),
  );
  return rig;
}
