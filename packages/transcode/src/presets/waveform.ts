import { createReadStream } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, type OutputFacts } from "@ffleet/job";
import { planWaveform, type Waveform, type WaveformPlan, waveformOf, waveformSchema } from "@ffleet/media";
import type { Encoded, EncodeOptions } from "../encode/pass.ts";
import { sampleLengths } from "../probe/sample-lengths.ts";
import { describeOutput } from "../verify/describe.ts";
import { verifyTap } from "../verify/tap.ts";
import { tapPreset } from "./tap.ts";

async function finish(
  tools: Tools,
  plan: WaveformPlan,
  tapped: Encoded,
  { folder }: EncodeOptions,
): Promise<Encoded> {
  const { size } = await stat(tapped.path);
  const seconds = size / plan.tap.stream.channels / plan.sampleRate;
  await verifyTap(tools, plan, size > 0 ? plan.lead + seconds : 0, tapped.damage);

  const waveform = await waveformOf(plan, size, createReadStream(tapped.path, { highWaterMark: 2 ** 20 }));
  const path = join(folder, plan.output.name);
  await writeFile(path, JSON.stringify(waveform));
  return { path, damage: tapped.damage };
}

function parseWaveform(text: string): Waveform {
  try {
    return waveformSchema.parse(JSON.parse(text));
  } catch (cause) {
    throw new FleetError("VERIFY_FAILED", "the output is not a complete waveform", { cause });
  }
}

async function verify(_: Tools, plan: WaveformPlan, encoded: Encoded): Promise<OutputFacts> {
  const { length, samples_per_pixel, sample_rate } = parseWaveform(await readFile(encoded.path, "utf8"));
  const durationSeconds = Number(((length * samples_per_pixel) / sample_rate).toFixed(3));
  return { ...describeOutput(plan, encoded, undefined, plan.warnings), durationSeconds };
}

export const waveform = tapPreset({ sample: sampleLengths, plan: planWaveform, finish, verify });
