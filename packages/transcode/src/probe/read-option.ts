import type { Tools } from "@ffleet/ffmpeg";
import { FleetError } from "@ffleet/job";
import { type ReadAt, type Source } from "@ffleet/media";
import { probe } from "./probe.ts";
import { explainSystemError, withInput } from "./read-file.ts";

interface Wanted {
  /** What errors call it, such as "the watermark". */
  name: string;
  maxMegabytes: number;
}

/** The whole of a small file that an option names, be it on this host or remote. */
export async function readOption(
  tools: Tools,
  path: string,
  { name, maxMegabytes }: Wanted,
): Promise<Uint8Array> {
  const readAll = async (read: ReadAt, size: number) => {
    if (size <= maxMegabytes * 1e6) return size === 0 ? new Uint8Array() : read(0, size);
    const message = `${name} has ${Math.ceil(size / 1e6)} MB; the limit is ${maxMegabytes} MB`;
    throw new FleetError("INPUT_UNREADABLE", message);
  };
  return withInput(tools, path, readAll).catch((error: unknown) => explainSystemError(error, name));
}

/** For `catch`, where a further file is examined as an input would be. Its errors then call it `name`. */
export function blaming(name: string): (error: unknown) => never {
  return (error) => {
    // An UNSUPPORTED carries what another host must have, which a new error would lose.
    if (
      !(error instanceof FleetError) ||
      error.code === "UNSUPPORTED" ||
      !error.message.includes("the input")
    )
      throw error;
    // An optional output is left out for what its input lacks, and not for a wrong file of its own.
    const code = error.code === "NO_USABLE_STREAM" ? "INPUT_UNREADABLE" : error.code;
    throw new FleetError(code, error.message.replace("the input", name), error);
  };
}

/** Probes a file that an option names. Errors call it `name`, such as "the cover". */
export async function probeOption(tools: Tools, path: string, name: string): Promise<Source> {
  return { path, facts: await probe(tools, path).catch(blaming(name)) };
}
