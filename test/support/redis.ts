import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { Redis } from "ioredis";
import { until } from "./until.ts";

/** A redis-server of a test's own, which it can kill and bring back with its data. */
export class TestRedis {
  readonly socket: string;
  readonly #args: string[];
  #server;

  constructor(folder: string, args: string[] = []) {
    mkdirSync(folder, { recursive: true });
    this.socket = join(folder, "r.sock");
    this.#args = [
      "--port",
      "0",
      "--unixsocket",
      this.socket,
      "--dir",
      folder,
      "--save",
      "",
      // What it has written outlasts a kill without a flush.
      "--appendfsync",
      "no",
      "--appendonly",
      "yes",
      ...args,
    ];
  }

  get pid(): number {
    return this.#server.pid;
  }

  async start() {
    this.#server = execa("redis-server", this.#args, {
      stdio: "ignore",
      reject: false,
      killSignal: "SIGKILL",
    });
    await until(() => this.command("ping").catch((error) => /NOAUTH/.test(error.message)));
    return this;
  }

  async stop(signal = "SIGKILL") {
    this.#server?.kill(signal);
    await this.#server;
  }

  async command(name: string, ...args: (string | number)[]) {
    const client = new Redis({
      path: this.socket,
      retryStrategy: () => null,
      enableReadyCheck: false,
      protocol: 2,
    });
    client.on("error", () => {});
    try {
      return await client.call(name, ...args);
    } finally {
      client.disconnect();
    }
  }
}
