import { Readable } from "node:stream";
import { contentTypeOf, extensionOf } from "@ffleet/job";
import type { FileVersion } from "@ffleet/storage";
import type { FastifyReply } from "fastify";
import { collecting } from "./collecting.ts";

/** From and up to. Undefined unless one range is asked for, as several may be answered with the whole. */
function rangeIn(header: string | undefined, bytes: number): [number, number] | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? "") ?? [];
  if (first) return [Number(first), last ? Math.min(bytes, Number(last) + 1) : bytes];
  return last ? [Math.max(0, bytes - Number(last)), bytes] : undefined;
}

/**
 * Sends a file that anyone may have written, or a range of it. Its type is one of ffleet's media types, none of which
 * can hold a script, and any other file is a download.
 */
export async function sendVersion(reply: FastifyReply, name: string, file: FileVersion, isDownload: boolean) {
  const { method, headers } = reply.request;
  const type = contentTypeOf(extensionOf(name));
  void reply.headers({
    etag: file.tag,
    "accept-ranges": "bytes",
    // A browser may keep it, and must ask whether the link still holds.
    "cache-control": "private, no-cache",
    // What a browser needs to show a video or a picture that is opened by itself.
    "content-security-policy":
      "default-src 'none'; media-src 'self'; img-src 'self'; style-src 'unsafe-inline'",
  });
  if (isDownload || type === "application/octet-stream")
    void reply.header("content-disposition", "attachment");
  if (headers["if-none-match"] === file.tag) return reply.status(304).send();

  const isCurrent = (headers["if-range"] ?? file.tag) === file.tag;
  const range = isCurrent ? rangeIn(headers.range, file.bytes) : undefined;
  const [from, to] = range ?? [0, file.bytes];
  if (range && from >= to) return reply.status(416).header("content-range", `bytes */${file.bytes}`).send();
  const body = method === "HEAD" || to === 0 ? undefined : await file.read(from, to);
  if (range) void reply.status(206).header("content-range", `bytes ${from}-${to - 1}/${file.bytes}`);
  return reply
    .type(type)
    .header("content-length", to - from)
    .send(body && Readable.from(collecting(body), { objectMode: false }).once("close", () => body.destroy()));
}
