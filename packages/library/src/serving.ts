import { realpath, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { FleetError } from "@ffleet/job";
import { isInside } from "@ffleet/storage";
import { foldersAround } from "./catalog/catalog.ts";
import { hasOutput } from "./catalog/conversion.ts";
import type { Entry } from "./catalog/entry.ts";
import type { Context } from "./context.ts";
import { streamsFolder } from "./queueing/requests.ts";

// Ids and names here come from a browser. Whatever they are, only the library's own files come of them.

const streamFileName = /^\w[\w-]*\.(?:m3u8|m4s|mp4|vtt)$/;

function notFound(): FleetError {
  return new FleetError("INPUT_NOT_FOUND", "the library has no such file");
}

/** The library records real paths, so a link in one was put there later, and may lead anywhere. */
async function plainFile(path: string): Promise<string> {
  const isReal = (await realpath(path).catch(() => undefined)) === path;
  if (isReal && (await stat(path)).isFile()) return path;
  throw notFound();
}

/** An entry that is listed: one that lies in a scanned folder. */
export async function listedEntry({ catalog }: Context, id: string): Promise<Entry> {
  const entry = /^[\da-f]{20}$/.test(id) ? await catalog.entries.read(id) : undefined;
  if (!entry || entry.isLeftOut || entry.verdict.need === "impossible") throw notFound();
  if (foldersAround(entry.source, await catalog.folders.all()).length === 0) throw notFound();
  await plainFile(entry.source);
  return entry;
}

export async function playableFile(context: Context, id: string): Promise<string> {
  const entry = await listedEntry(context, id);
  const { source, output } = entry;
  const path = output === undefined ? source : join(context.out, output);
  if (output !== undefined && !(isInside(path, context.out) && (await hasOutput(context, entry))))
    throw notFound();
  return plainFile(path);
}

/** Proxies often refuse a path with a hidden folder in it, so a stream's folder is not spelled out. */
export function streamName({ out }: Context, folder: string): string {
  return Buffer.from(relative(join(out, streamsFolder), folder)).toString("base64url");
}

export function streamFile({ out }: Context, stream: string, name: string): Promise<string> {
  const streams = join(out, streamsFolder);
  const path = join(streams, Buffer.from(stream, "base64url").toString(), name);
  return streamFileName.test(name) && isInside(path, streams) ? plainFile(path) : Promise.reject(notFound());
}
