import { mkdtempSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findInstallation, Runner, type Tools } from "@ffleet/ffmpeg";
import { type OperatorPreset, resolveRecipe } from "@ffleet/job";
import { type EncodeOptions, encode, prepare, verify } from "@ffleet/transcode";
import { execa } from "execa";
import { afterAll } from "vitest";
import { Inspector } from "./inspections.ts";

/** Holds a test file's fixtures and outputs. */
export const scratch = mkdtempSync(join(tmpdir(), "ffleet-media-"));
afterAll(() => rm(scratch, { recursive: true, force: true }));

export const installation = await findInstallation({
  ffmpeg: process.env.FFMPEG_PATH,
  ffprobe: process.env.FFPROBE_PATH,
});

/** Runs ffmpeg in the scratch folder. Text is split at spaces; a list is taken as it is. */
export function ffmpeg(...parts: (string | string[])[]) {
  const args = parts.flatMap((part) => (typeof part === "string" ? part.split(" ") : part));
  return execa(installation.ffmpeg, ["-nostdin", "-y", "-v", "error", ...args], {
    cwd: scratch,
    encoding: "buffer",
    stripFinalNewline: false,
  });
}

/** Makes a file with ffmpeg, and returns its path. */
export async function make(name: string, ...parts: (string | string[])[]): Promise<string> {
  await ffmpeg(...parts, [`file:${name}`]);
  return join(scratch, name);
}

export async function write(name: string, content: string | Uint8Array): Promise<string> {
  await writeFile(join(scratch, name), content);
  return join(scratch, name);
}

/** Writes a changed copy of a file. */
export async function alter(path: string, name: string, change: (bytes: Buffer) => Uint8Array) {
  return write(name, change(await readFile(path)));
}

/** Every job runs in a folder whose name would break a careless command. */
export const newFolder = () => mkdtemp(join(scratch, "%d %v it's\n-"));

interface Setting extends Partial<EncodeOptions> {
  tools?: Tools;
  operator?: OperatorPreset;
}

/** A job's `edit` is given among the options. */
export function recipeOf(preset: string, { edit, ...options }: Record<string, unknown> = {}, operator?) {
  return resolveRecipe({ preset, options, edit }, operator && [operator]);
}

/** Plans and encodes, as a worker does, and leaves verification to the caller. */
export async function encodeOnly(
  input: string,
  preset: string,
  options: Record<string, unknown> = {},
  { tools: given, operator, ...setting }: Setting = {},
) {
  const recipe = recipeOf(preset, options, operator);
  const plan = await prepare(given ?? new Inspector(installation), { input, recipe });
  const tools = given ?? new Runner(installation);
  const folder = setting.folder ?? (await newFolder());
  const encoded = await encode(tools, plan, { threads: 1, ...setting, folder });
  return { plan, encoded, path: encoded.path, verify: () => verify(tools, plan, encoded) };
}

/** A whole job. */
export async function transcode(...order: Parameters<typeof encodeOnly>) {
  const { plan, path, verify } = await encodeOnly(...order);
  const result = await verify();
  return { ...result, plan, path, codes: result.warnings.map(({ code }) => code) };
}
