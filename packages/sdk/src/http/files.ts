import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetError, hasCode, isUnreachable, messageOf } from "@ffleet/job";
import type { FileDriver, UploadOptions, UploadSource } from "../files.ts";
import type { Api, Sending } from "./api.ts";

/** A proxy may keep a request until it has all of it, and some take no more than 100 MB. */
const requestBytes = 64 * 2 ** 20;

/** How long an upload may make no progress. At its end, a store can take a while to join the parts. */
const patienceMs = 120_000;

/** By the tus protocol. The server knows a file's unfinished upload by its fingerprint, so nothing is kept here. */
async function upload(
  api: Api,
  source: UploadSource,
  location: string,
  options: UploadOptions,
): Promise<void> {
  const { bytes, fingerprint } = source;
  const { overwrite = false, signal, onProgress } = options;
  const send = async (method: string, path: string, sending: Sending = {}) => {
    const headers = { "tus-resumable": "1.0.0", ...sending.headers };
    return (await api.send(method, path, { signal, ...sending, headers })).resume().headers;
  };

  async function begin(): Promise<string> {
    const resume = fingerprint && createHash("sha256").update(fingerprint).digest("hex");
    const metadata = Object.entries({ location, overwrite, ...(resume && { resume }) })
      .map(([name, value]) => `${name} ${Buffer.from(String(value)).toString("base64")}`)
      .join();
    const headers = { "upload-length": bytes, "upload-metadata": metadata };
    return `/v1/uploads/${(await send("POST", "/v1/uploads", { headers })).location?.split("/").at(-1)}`;
  }

  async function* reported(offset: number, to: number): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of source.read(offset, to)) {
        yield chunk;
        onProgress?.((offset += chunk.length) / bytes);
      }
    } catch (error) {
      if (error instanceof FleetError) throw error;
      throw new FleetError("INPUT_UNREADABLE", `the upload could not be read: ${messageOf(error)}`, {
        cause: error,
      });
    }
  }

  let path = await begin();
  let [reached, reachedAt] = [0, performance.now()];

  async function carryOn(): Promise<void> {
    // An answer to HEAD names no cause. Beginning again does, and also replaces an upload that has expired.
    let answer = await send("HEAD", path, { timeout: patienceMs }).catch(async (error: unknown) => {
      if (!hasCode(error, "INVALID_SETTINGS")) throw error;
      return send("HEAD", (path = await begin()));
    });
    for (let offset; (offset = Number(answer["upload-offset"])) !== bytes; ) {
      if (offset > reached) [reached, reachedAt] = [offset, performance.now()];
      const to = fingerprint ? Math.min(bytes, offset + requestBytes) : bytes;
      const type = "application/offset+octet-stream";
      const headers = { "content-type": type, "content-length": to - offset, "upload-offset": offset };
      const body = Readable.from(reported(offset, to), { objectMode: false });
      answer = await send("PATCH", path, { headers, body, timeout: patienceMs }).finally(() =>
        body.destroy(),
      );
    }
  }

  for (let waitMs = 50; ; waitMs = Math.min(2 * waitMs, 2000)) {
    try {
      return await carryOn();
    } catch (error) {
      // Nobody could carry these on.
      if (!fingerprint || hasCode(error, "INPUT_CHANGED")) {
        await send("DELETE", path, { signal: undefined }).catch(() => {});
        throw error;
      }
      const mayPass = isUnreachable(error) || hasCode(error, "WRONG_OFFSET");
      if (!mayPass || api.isClosed || performance.now() - reachedAt > patienceMs) throw error;
      await sleep(waitMs, undefined, { signal });
    }
  }
}

export function httpFiles(api: Api): FileDriver {
  return {
    upload: (source, location, options) => upload(api, source, location, options),
    link: async (request) => (await api.post<{ url: string }>("/v1/links", request)).url,
    deleteFile: async (location) => api.delete(`/v1/files?location=${encodeURIComponent(location)}`),
    close: () => api.close(),
  };
}
