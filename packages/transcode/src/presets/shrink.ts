import {
  joinShrinkCommand,
  planShrink,
  type ShrinkOptions,
  type ShrinkPlan,
  shrinkCommand,
} from "@ffleet/media";
import { encodeInOnePass } from "../encode/pass.ts";
import { mendHeaders } from "../shrink/headers.ts";
import { searchQuality } from "../shrink/search.ts";
import { verifyShrunk } from "../shrink/verify.ts";
import type { Preset } from "./preset.ts";

export const shrink: Preset<ShrinkOptions, ShrinkPlan> = {
  search: searchQuality,
  plan: planShrink,
  command: shrinkCommand,
  async encode(tools, plan, options) {
    const { parts } = plan;
    const command = parts
      ? joinShrinkCommand(parts.decode, plan, parts.files)
      : shrinkCommand(plan, options.threads);
    const encoded = await encodeInOnePass(tools, plan, command, options);
    await mendHeaders(tools, plan, encoded.path);
    return encoded;
  },
  verify: verifyShrunk,
};
