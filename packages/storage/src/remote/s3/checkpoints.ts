import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Checkpoints } from "../../backend.ts";
import { download } from "../download.ts";
import { removeAll } from "./erase.ts";
import { stagingUrl } from "./layout.ts";
import { type Sender, sendFile, severalAtOnce } from "./upload.ts";

/** Those of the objects under a prefix that can be the names of local files. */
async function fileNames({ s3 }: Sender, url: string): Promise<string[]> {
  return (await s3.names(url)).filter((name) => /^\w[\w.-]*$/.test(name));
}

/** Downloads the objects under a prefix into a local folder, and returns that. */
export async function fetchFolder(sender: Sender, url: string, folder: string): Promise<string> {
  const { s3, mover } = sender;
  await mkdir(folder, { recursive: true });
  await mover.transfer(async (signal) =>
    severalAtOnce(await fileNames(sender, url), async (name) => {
      const version = await s3.stat(url + name);
      const whole = { from: 0, to: version.bytes };
      await pipeline(download(s3, version, whole, signal), createWriteStream(join(folder, name)));
    }),
  );
  return folder;
}

export function s3Checkpoints(sender: Sender, output: string, fingerprint: string): Checkpoints {
  const name = `chunks-${fingerprint.slice(0, 32)}`;
  const url = `${stagingUrl(output)}${name}/`;
  return {
    name,
    list: () => fileNames(sender, url),
    async keep(path, part) {
      const headers = { ContentType: "video/mp4" };
      await sender.mover.transfer((signal) => sendFile(sender, path, url + part, headers, signal));
      await rm(path);
    },
    folder: (staging) => fetchFolder(sender, url, join(staging, "parts")),
    clear: () => removeAll(sender.s3, `${stagingUrl(output)}chunks-`),
  };
}
