import { mkdtemp, rename } from "node:fs/promises";
import { join } from "node:path";
import { Runner } from "@ffleet/ffmpeg";
import {
  cutDecode,
  cutsSchema,
  encodeTask,
  examine,
  joinOutput,
  partsOfTask,
  planOutput,
  shareDecodes,
  tasksOf,
  verify,
} from "@ffleet/transcode";
import { installation, newFolder, recipeOf } from "./workshop.ts";

type Wish = [preset: string, options?: Record<string, unknown>];

/** `decode` is undefined where each output would be made by itself. */
export async function planDecode(input: string, ...wishes: Wish[]) {
  const tools = new Runner(installation);
  const recipes = wishes.map(([preset, options]) => recipeOf(preset, options));
  const source = await examine(tools, input, recipes);
  const plans = [];
  for (const recipe of recipes) plans.push(await planOutput(tools, source, recipe));
  const [sharers] = shareDecodes(plans);
  const cuts = sharers && (await cutDecode(tools, sharers, { most: 100 }));
  // Cuts reach other hosts as JSON.
  return {
    tools,
    plans,
    decode: cuts && { plans: sharers, ...cutsSchema.parse(JSON.parse(JSON.stringify(cuts))) },
  };
}

/** Does each task as a fleet would, with one thread and three in turn, and leaves the joins to the caller. */
export async function encodeDecode(tools, decode) {
  const partsFolder = await newFolder();
  const paths = [];
  for (const [n, task] of tasksOf(decode).entries()) {
    const [parts, folder] = [partsOfTask(installation, decode, task), await newFolder()];
    await encodeTask(tools, decode, task, parts, { folder, threads: n % 2 ? 3 : 1 });
    for (const { name } of parts) await rename(join(folder, name), join(partsFolder, name));
    paths.push(...parts.map(({ name }) => join(partsFolder, name)));
  }
  const joinOne = (plan = decode.plans[0]) =>
    mkdtemp(join(partsFolder, "%d %v it's\n-")).then((folder) =>
      joinOutput(tools, decode, plan, { partsFolder, folder, threads: 1 }),
    );
  return { paths, join: joinOne };
}

export async function encodeParts(input: string, ...wishes: Wish[]) {
  const { tools, plans, decode } = await planDecode(input, ...wishes);
  if (!decode) throw new Error("the input was not split");
  return { tools, plans, decode, ...(await encodeDecode(tools, decode)) };
}

/** Whole outputs from one decode, in the order of the wishes. */
export async function transcodeTogether(input: string, ...wishes: Wish[]) {
  const { tools, plans, decode, paths, join } = await encodeParts(input, ...wishes);
  const made = [];
  for (const plan of plans) {
    const encoded = await join(plan);
    made.push({
      ...(await verify(tools, plan, encoded)),
      chunks: decode.chunks,
      parts: paths,
      path: encoded.path,
    });
  }
  return made;
}

/** A whole job, in chunks. */
export async function transcodeInParts(input: string, options: Record<string, unknown>, preset = "web") {
  const [made] = await transcodeTogether(input, [preset, options]);
  return made;
}
