import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import type { Installation } from "@ffleet/ffmpeg";
import {
  type Decode,
  isSeekable,
  type Part,
  type Plan,
  partsFor,
  rangeOf,
  readPartTrack,
  segmentsPart,
  type Task,
  type WebPlan,
} from "@ffleet/media";
import { withFile } from "../probe/read-file.ts";
import { CannotSplit } from "./cannot-split.ts";

/** The name is the same on every host that would make the same stream, whatever its cores. It does not identify the input. */
export type NamedPart = Part & { name: string; segment?: number };

function hashOf({ version, configuration }: Installation, ...terms: unknown[]): string {
  const identity = JSON.stringify([version, [...configuration].sort(), ...terms]);
  return createHash("sha256").update(identity).digest("hex").slice(0, 16);
}

function nameOf(installation: Installation, decode: Decode, { chunk }: Task, part: Part): string {
  const hash = hashOf(installation, decode.plans[0].range, { ...part, stream: undefined });
  const position = part.filters ? `-${String(chunk?.position).padStart(3, "0")}` : "";
  return `${part.kind}${position}-${hash}.${part.kind === "video" || part.kind === "audio" ? "mp4" : "raw"}`;
}

/** The name of the header that a seekable plan's segments share. */
export function initName(installation: Installation, plan: WebPlan): string {
  return `segment-${hashOf(installation, segmentsPart(plan, { from: 0, to: 1 }))}-init.mp4`;
}

/** The name or the path of a segment, from that of its header. */
export function segmentName(init: string, segment: number): string {
  return init.replace(/init\.mp4$/, `${segment}.m4s`);
}

/** What an output needs of a task, in the order of its tracks. Each segment of a seekable one is a part. */
export function namedParts(installation: Installation, decode: Decode, task: Task, plan: Plan): NamedPart[] {
  if (task.chunk && isSeekable(plan)) {
    const [init, { from, to }] = [initName(installation, plan), rangeOf(plan, task.chunk)];
    const segments = Array.from({ length: to - from }, (_, n) => from + n);
    return segments.map((segment) => ({
      kind: "video",
      writing: [],
      name: segmentName(init, segment),
      segment,
    }));
  }
  return partsFor(decode, task, plan).map((part) => ({
    ...part,
    name: nameOf(installation, decode, task, part),
  }));
}

/** What these outputs need of a task, each part once. */
export function partsOfTask(
  installation: Installation,
  decode: Decode,
  task: Task,
  plans: Plan[] = decode.plans,
): NamedPart[] {
  const parts = plans.flatMap((plan) => namedParts(installation, decode, task, plan));
  return [...new Map(parts.map((part) => [part.name, part])).values()];
}

/** Throws CannotSplit unless a part holds what it should. Returns all that a decoder is told of an encoded one. */
export async function inspectPart(
  { kind, size, frames, mayEndEarly }: Part,
  task: Task,
  path: string,
): Promise<string | undefined> {
  if (kind === "sound") return undefined;
  const track = kind === "frames" ? undefined : await withFile(path, readPartTrack);
  const frameBytes = (size?.width ?? 0) * (size?.height ?? 0) * 1.5;
  const found = track?.packets ?? (await stat(path)).size / frameBytes;
  if (frames !== undefined && (mayEndEarly ? found > frames : found !== frames)) {
    throw new CannotSplit(`chunk ${task.chunk?.position} has ${found} frames, not ${frames}`);
  }
  if (track?.packets === 0) throw new CannotSplit(`a track of ${kind} came out empty`);
  return track?.format;
}
