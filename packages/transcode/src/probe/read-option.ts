import type { Tools } from "@ffleet/ffmpeg";
import { FleetError, hasCode, messageOf } from "@ffleet/job";
import { isRelayed, type ReadAt } from "@ffleet/media";
import { withFile } from "./read-file.ts";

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
  const remote = isRelayed(path) ? tools.relay?.file(path) : undefined;
  try {
    return await (remote ? readAll(remote.read, remote.size) : withFile(path, readAll));
  } catch (error) {
    if (error instanceof FleetError) throw error;
    const gone = hasCode(error, "ENOENT") ? "INPUT_NOT_FOUND" : "STORAGE_FAILED";
    const code = hasCode(error, "EACCES", "EPERM", "EISDIR") ? "INPUT_UNREADABLE" : gone;
    throw new FleetError(code, `cannot read ${name}: ${messageOf(error)}`, { cause: error });
  }
}
