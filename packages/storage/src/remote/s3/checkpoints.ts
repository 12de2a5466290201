import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { KeptParts } from "../../backend.ts";
import { download } from "../download.ts";
import { removeAll } from "./erase.ts";
import { stagingUrl } from "./layout.ts";
import { type Sender, sendFile, severalAtOnce } from "./upload.ts";

interface Setting extends Sender {
  output: string;
  fingerprint: string;
}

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

export class S3Checkpoints implements KeptParts {
  readonly name: string;
  readonly #setting: Setting;
  readonly #url: string;

  constructor(setting: Setting) {
    this.name = `chunks-${setting.fingerprint.slice(0, 32)}`;
    this.#setting = setting;
    this.#url = `${stagingUrl(setting.output)}${this.name}/`;
  }

  list(): Promise<string[]> {
    return fileNames(this.#setting, this.#url);
  }

  async keep(path: string, name: string): Promise<void> {
    await this.#setting.mover.transfer((signal) =>
      sendFile(this.#setting, path, this.#url + name, { ContentType: "video/mp4" }, signal),
    );
    await rm(path);
  }

  async folder(staging: string): Promise<string> {
    return fetchFolder(this.#setting, this.#url, join(staging, "parts"));
  }

  clear(): Promise<void> {
    return removeAll(this.#setting.s3, `${stagingUrl(this.#setting.output)}chunks-`);
  }
}
