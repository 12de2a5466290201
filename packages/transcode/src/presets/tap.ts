import { join } from "node:path";
import { type TapPlan, tapCommand, tapFile } from "@ffleet/media";
import { Passes } from "../encode/pass.ts";
import type { Preset } from "./preset.ts";

type Parts<Options, P extends TapPlan, Files> = Omit<Preset<Options, P, Files>, "command" | "encode"> &
  Required<Pick<Preset<Options, P, Files>, "finish">>;

/** A preset that works from decoded frames or sound, whether or not other outputs share the decode. */
export function tapPreset<Options, P extends TapPlan, Files>(
  parts: Parts<Options, P, Files>,
): Preset<Options, P, Files> {
  return {
    ...parts,
    command: tapCommand,
    async encode(tools, plan, options) {
      const damage = await new Passes(tools, plan, options).run(tapCommand(plan, options.threads), 0.95);
      const tapped = { path: join(options.folder, tapFile), damage };
      return parts.finish(tools, plan, tapped, { ...options, onProgress: undefined });
    },
  };
}
