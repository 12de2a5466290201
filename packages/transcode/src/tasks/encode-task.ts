import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import type { Tools } from "@ffleet/ffmpeg";
import {
  type Decode,
  encodingPlans,
  isSeekable,
  sharedSource,
  type Task,
  taskCommand,
  taskCost,
  trailerBox,
} from "@ffleet/media";
import { takeExcerpts } from "../encode/excerpts.ts";
import { Passes } from "../encode/pass.ts";
import { stageVideoFiles } from "../presets/video-files.ts";
import { splicing } from "../timeline/splicing.ts";
import { encodeSegments } from "./encode-segments.ts";
import { inspectPart, type NamedPart } from "./part-file.ts";
import { TaskDamage, type TaskOptions } from "./task-run.ts";

/** Writes these parts of a task into a folder, under their names. Throws CannotSplit if their frames are not all there. */
export async function encodeTask(
  tools: Tools,
  decode: Decode,
  task: Task,
  parts: NamedPart[],
  options: TaskOptions,
): Promise<void> {
  for (const plan of task.chunk ? encodingPlans(decode) : [])
    await stageVideoFiles(tools, plan, options.folder);
  const [lead] = decode.plans;
  if (task.chunk && isSeekable(lead)) return encodeSegments(tools, lead, parts, options);
  const damage = new TaskDamage(!task.chunk?.position && !lead.range?.start);
  const passes = new Passes(splicing(tools, sharedSource(decode.plans)), taskCost(decode, task), options);
  await passes.run(taskCommand(decode, task, parts, options.threads), 1, (line) => damage.add(line));
  const { pictures, sounds } = await takeExcerpts(options.folder, ...decode.plans);
  for (const part of parts) {
    const own = {
      pictures: part.kind === "video" ? pictures : [],
      sounds: sounds.filter(({ stream }) => stream === part.stream),
    };
    const path = join(options.folder, part.name);
    await inspectPart(part, task, path);
    await appendFile(path, trailerBox(damage.noted, own));
  }
  await options.keep?.(parts.map(({ name }) => name));
}
