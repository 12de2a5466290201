import {
  accessSync,
  closeSync,
  constants,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { orElse } from "./or-else.ts";
import type { Disk } from "./translate/files.ts";

const allows = (path: string, mode: number) =>
  orElse(false, () => {
    accessSync(path, mode);
    return true;
  });

/** This machine's files. One that the caller may not read is not there, though a worker might read it. */
export const disk: Disk = {
  look: (path) =>
    orElse(undefined, () => {
      const stats = statSync(path);
      if (!stats.isFile() && !stats.isDirectory())
        return { realPath: path, kind: "device", isWritable: false };
      accessSync(path, constants.R_OK);
      const kind = stats.isFile() ? "file" : "folder";
      return { realPath: realpathSync.native(path), kind, isWritable: allows(path, constants.W_OK) };
    }),

  read(path, bytes) {
    const [fd, buffer] = [openSync(path, "r"), Buffer.alloc(bytes)];
    try {
      return buffer.toString("utf8", 0, readSync(fd, buffer));
    } finally {
      closeSync(fd);
    }
  },

  list: (folder) => orElse([], () => readdirSync(folder)),
};
