import { readdir, rename, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Checkpoints } from "../backend.ts";
import { flushFile, sha256 } from "../contents.ts";
import { listStaging, makeStaging, removeStaging, stagingPath } from "../staging.ts";

/** They are a folder among the staging folders beside the output. */
export function localCheckpoints({ path: output, fingerprint }: { path: string; fingerprint: string }) {
  const prefix = `chunks-${sha256(basename(output)).slice(0, 16)}-`;
  const name = prefix + fingerprint.slice(0, 32);
  const folder = () => stagingPath(output, name);
  const list = async () => readdir(await folder()).catch(() => []);
  const checkpoints: Checkpoints = {
    name,
    folder,
    list,
    async keep(path, part) {
      // It is on disk before it has the name by which it will be trusted.
      await flushFile(path);
      await rename(path, join(await makeStaging(output, name), part));
    },
    async clear() {
      for (const other of await listStaging(output))
        if (other.startsWith(prefix)) await removeStaging(output, other);
    },
  };
  async function sizes(): Promise<Map<string, number>> {
    const [within, parts] = [await folder(), await list()];
    const stats = await Promise.all(parts.map((part) => stat(join(within, part)).catch(() => undefined)));
    return new Map(parts.map((part, n) => [part, stats[n]?.size ?? 0]));
  }
  return { ...checkpoints, sizes };
}
