import { addAbortSignal } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetError } from "@ffleet/job";
import { networkReason, type Origin, Refusal, type Version } from "./origin.ts";
import { Retries } from "./retries.ts";

/** ffmpeg asks for all the rest of a file and hangs up at its next seek, so requests start small and grow. */
const firstWindow = 2 ** 18;
const growth = 8;

/**
 * Gives a reader that has had enough the time to hang up, before more is asked for. Sockets soak up megabytes that
 * nobody reads, and a request that is broken off costs its connection.
 */
export function linger(signal: AbortSignal): Promise<void> {
  return sleep(10, undefined, { signal });
}

/** Exactly the bytes from `from` up to `to` of one version, or an error. A broken transfer goes on where it broke. */
export async function* download(
  origin: Origin,
  version: Version,
  { from, to, window = firstWindow }: { from: number; to: number; window?: number },
  signal: AbortSignal = new AbortController().signal,
): AsyncGenerator<Uint8Array> {
  const retries = new Retries();
  for (let at = from, size = window; at < to; ) {
    const end = Math.min(at + size, to);
    try {
      const body = addAbortSignal(signal, await origin.read(version, at, end, signal));
      for await (const block of body as AsyncIterable<Uint8Array>) {
        const wanted = block.subarray(0, to - at);
        at += wanted.length;
        retries.noteProgress();
        yield wanted;
        if (wanted.length < block.length) return;
      }
      if (at < end) throw new Error("the download was cut short");
      size *= growth;
      if (at < to) await linger(signal);
    } catch (error) {
      if (await retries.wait(error, signal)) continue;
      throw error instanceof FleetError ? error : new Refusal(`reading ${version.url}`, networkReason(error));
    }
  }
}

/** Every tool that a job runs reads the start of its input again, and a short input is all start. */
export const headBytes = 2 ** 20;

export function downloadHead(origin: Origin, version: Version): Promise<Buffer> {
  const to = Math.min(headBytes, version.bytes);
  return buffer(download(origin, version, { from: 0, to, window: headBytes }));
}
