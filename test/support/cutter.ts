import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import type { Rig } from "./rig.ts";

/** A way to a server that breaks its connection each time that the bytes which clients have sent pass a mark. */
export async function startCutter(rig: Rig, url: string, marks: number[]) {
  const server = createServer((client) => {
    const upstream = connect(Number(new URL(url).port), "127.0.0.1");
    rig.defer(() => client.destroy());
    client.pipe(upstream).pipe(client);
    client.on("error", () => {}).on("close", () => upstream.end());
    upstream.on("error", () => client.destroy());
    client.on("data", ({ length }) => {
      cutter.bytes += length;
      if (!(cutter.bytes > marks[cutter.cuts])) return;
      cutter.cuts += 1;
      client.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  rig.defer(() => server.close());
  const cutter = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, bytes: 0, cuts: 0 };
  return cutter;
}
