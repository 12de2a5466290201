import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ResolvedOptions } from "@ffleet/job";
import {
  type AnimationPlan,
  animationCommands,
  animationStream,
  atOwnRate,
  framesCommand,
  planAnimation,
  readAnimatedWebp,
  videoStreams,
  webpFrames,
} from "@ffleet/media";
import { Passes } from "../encode/pass.ts";
import { withFile } from "../probe/read-file.ts";
import { sampleVideo } from "../probe/sample-video.ts";
import { verifyMedia } from "../verify/media.ts";
import type { Preset } from "./preset.ts";

/** The arguments by which any ffmpeg decodes an output's frames, in the folder that holds it. */
async function decodable({ format, video, output }: AnimationPlan, path: string): Promise<string[]> {
  if (format === "gif") return ["-f", "gif", "-i", output.name];
  await writeFile(join(dirname(path), "frames.webp"), webpFrames(await readFile(path)));
  return ["-f", "webp_pipe", "-framerate", String(video.steady.rate), "-i", "frames.webp"];
}

export const animation: Preset<ResolvedOptions<"animation">, AnimationPlan> = {
  sample: sampleVideo,
  plan: planAnimation,
  command: framesCommand,
  async encode(tools, plan, options) {
    const passes = new Passes(tools, plan, options);
    const damage = await passes.run(framesCommand(plan, options.threads), 0.5);
    for (const command of animationCommands(plan)) await passes.run(command, 0.5);
    return { path: join(options.folder, plan.output.name), damage };
  },
  verify: (tools, plan, encoded) =>
    verifyMedia(tools, atOwnRate(plan), encoded, {
      isOnlyPicture: true,
      read: plan.format === "webp" ? () => withFile(encoded.path, readAnimatedWebp) : undefined,
      async open(output) {
        const input = await decodable(atOwnRate(plan), encoded.path);
        return { video: videoStreams(output).map((stream) => animationStream(stream, input)), audio: [] };
      },
    }),
};
