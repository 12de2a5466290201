import { createReadStream } from "node:fs";
import { lstat, open, rename, stat, unlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { FleetError, ignoring } from "@ffleet/job";
import { flushFolder } from "../contents.ts";
import { freeBytes } from "../health.ts";
import { moveIfFree } from "../move.ts";
import { makeStaging, removeStaging, stagingPath } from "../staging.ts";
import type { StagedUpload, StoredFile, UploadName } from "./stored-file.ts";

const unlessMissing = ignoring("ENOENT", "ENOTDIR");

const stagingName = ({ id }: UploadName) => `upload-${id}`;

/** Other uploads and jobs fill the same disk, so an upload looks at it again after so many bytes. */
const lookEveryBytes = 16 * 2 ** 20;

async function assertRoom(path: string, bytes: number): Promise<void> {
  if ((await freeBytes(dirname(path))) < bytes)
    throw new FleetError("STORAGE_FAILED", "the disk has no room for this upload (FFLEET_MIN_FREE)");
}

function stagedUpload(path: string, upload: UploadName, minFree: number): StagedUpload {
  const name = stagingName(upload);
  const data = async () => join(await stagingPath(path, name), "data");
  return {
    received: async () => (await stat(await data()).catch(unlessMissing))?.size,

    async append(chunks, offset) {
      const file = await open(await data(), "r+");
      let nextLook = offset;
      try {
        for await (const chunk of chunks) {
          if (offset >= nextLook) {
            await assertRoom(path, upload.bytes - offset + minFree);
            nextLook = offset + lookEveryBytes;
          }
          // By position, so that it does no harm if another server still writes the rest of a request that was cut.
          for (let done = 0; done < chunk.length; )
            done += (await file.write(chunk, done, chunk.length - done, offset + done)).bytesWritten;
          offset += chunk.length;
        }
      } finally {
        await file.sync().finally(() => file.close());
      }
    },

    async publish(overwrite) {
      const from = await data();
      const [staged, there] = await Promise.all([lstat(from), lstat(path).catch(unlessMissing)]);
      if (there?.isDirectory()) return false;
      if (overwrite) await rename(from, path);
      else if (!(await moveIfFree({ path: from, isFolder: false }, path)))
        return staged.nlink > 1 && there?.ino === staged.ino;
      await flushFolder(dirname(path));
      return true;
    },

    remove: () => removeStaging(path, name),
  };
}

/** `path` has been checked against the roots. An upload must leave `minFree` bytes on its disk. */
export function localFile(path: string, minFree: number): StoredFile {
  return {
    async find() {
      const stats = await stat(path).catch(unlessMissing);
      if (!stats?.isFile()) return stats?.isDirectory() ? "folder" : undefined;
      return {
        bytes: stats.size,
        tag: `"${stats.size.toString(16)}-${Math.round(stats.mtimeMs * 1000).toString(16)}"`,
        read: async (start, to) => createReadStream(path, { start, end: to - 1, highWaterMark: 2 ** 18 }),
      };
    },

    remove: () => unlink(path),

    async beginUpload(upload) {
      await assertRoom(path, upload.bytes + minFree);
      await writeFile(join(await makeStaging(path, stagingName(upload)), "data"), "", { flag: "wx" });
      return undefined;
    },

    upload: (upload) => stagedUpload(path, upload, minFree),
  };
}
