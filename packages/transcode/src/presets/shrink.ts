import type { Tools } from "@ffleet/ffmpeg";
import {
  joinShrinkCommand,
  planShrink,
  type ShrinkOptions,
  type ShrinkPlan,
  shrinkCommand,
} from "@ffleet/media";
import { type EncodeOptions, encodeInOnePass } from "../encode/pass.ts";
import { mendHeaders } from "../shrink/headers.ts";
import { searchQuality } from "../shrink/search.ts";
import { verifyShrunk } from "../shrink/verify.ts";
import type { Preset } from "./preset.ts";

async function write(tools: Tools, plan: ShrinkPlan, command: string[], options: EncodeOptions) {
  const encoded = await encodeInOnePass(tools, plan, command, options);
  await mendHeaders(tools, plan, encoded.path);
  return encoded;
}

export const shrink: Preset<ShrinkOptions, ShrinkPlan> = {
  search: searchQuality,
  plan: planShrink,
  command: shrinkCommand,
  encode: (tools, plan, options) => write(tools, plan, shrinkCommand(plan, options.threads), options),
  join: (tools, plan, { decode, files }, options) =>
    write(tools, plan, joinShrinkCommand(decode, plan, files), options),
  verify: verifyShrunk,
};
