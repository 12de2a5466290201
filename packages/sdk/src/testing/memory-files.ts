import { FleetError, outputsOf } from "@ffleet/job";
import type { FileDriver } from "../files.ts";
import type { MemoryJobs } from "./memory-jobs.ts";

/** `uploads` has the size of each file by its location. The bytes are read, and not kept. */
export function memoryFiles(uploads: Map<string, number>, jobs: MemoryJobs): FileDriver {
  const missing = (location: string) => new FleetError("INPUT_NOT_FOUND", `${location} does not exist`);
  const holds = (outer: string, inner: string) => `${inner}/`.startsWith(`${outer}/`);
  return {
    async upload(source, location, { overwrite, onProgress }) {
      if (uploads.has(location) && !overwrite) throw new FleetError("OUTPUT_EXISTS", `${location} exists`);
      let read = 0;
      for await (const { length } of source.bytes > 0 ? source.read(0, source.bytes) : [])
        onProgress?.((read += length) / source.bytes);
      uploads.set(location, source.bytes);
    },

    async link({ location }) {
      const made = jobs.all.filter(({ state }) => state === "succeeded").flatMap(outputsOf);
      const known = [...uploads.keys(), ...made.map(({ output }) => output)];
      if (!known.some((other) => holds(other, location) || holds(location, other))) throw missing(location);
      const isLadder = made.some(({ output, preset }) => output === location && preset === "hls");
      const isFolder = isLadder || known.some((other) => other !== location && holds(location, other));
      const name = isLadder ? "index.m3u8" : isFolder ? "" : location.split("/").at(-1);
      return `https://ffleet.invalid/links/${Buffer.from(location).toString("base64url")}/${encodeURIComponent(name ?? "")}`;
    },

    async deleteFile(location) {
      if (!uploads.delete(location)) throw missing(location);
    },

    close() {},
  };
}
