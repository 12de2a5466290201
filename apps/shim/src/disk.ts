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

/** All that a translation may ask of this machine. Paths are as ffmpeg would open them, and may be relative. */
export type Disk = typeof disk;

const allows = (path: string, mode: number) =>
  orElse(false, () => {
    accessSync(path, mode);
    return true;
  });

export const disk = {
  /** What is at a path, with links followed. What the caller may not read is not there, though a worker might read it. */
  look: (path: string) =>
    orElse(undefined, () => {
      const stats = statSync(path);
      if (!stats.isFile() && !stats.isDirectory())
        return { realPath: path, kind: "device" as const, isWritable: false };
      accessSync(path, constants.R_OK);
      const kind: "file" | "folder" = stats.isFile() ? "file" : "folder";
      return { realPath: realpathSync.native(path), kind, isWritable: allows(path, constants.W_OK) };
    }),

  /** The start of a file, as UTF-8. */
  read(path: string, bytes: number): string {
    const [fd, buffer] = [openSync(path, "r"), Buffer.alloc(bytes)];
    try {
      return buffer.toString("utf8", 0, readSync(fd, buffer));
    } finally {
      closeSync(fd);
    }
  },

  list: (folder: string) => orElse([], () => readdirSync(folder)),
};
