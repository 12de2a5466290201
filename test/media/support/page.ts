import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, extname, join } from "node:path";
import { afterAll, type TestContext } from "vitest";
import { closeChromium, useChromium } from "../../support/chromium.ts";

const servers: Server[] = [];

afterAll(async () => {
  await closeChromium();
  for (const server of servers) server.close();
});

const packages = join(import.meta.dirname, "../../../node_modules");

const types: Record<string, string> = { ".js": "text/javascript", ".vtt": "text/vtt" };

/** Opens a page in Chromium. It finds installed packages under `/lib/`, and each of `mounts` under its name. */
export async function openPage(context: TestContext, html: string, mounts: Record<string, string>) {
  const page = await (await useChromium(context)).newPage({ viewport: { width: 660, height: 400 } });
  const server = createServer(({ url = "/" }, response) => {
    if (url === "/") return void response.setHeader("content-type", "text/html").end(html);
    const [, mount = "", ...rest] = url.split("/");
    readFile(join({ lib: packages, ...mounts }[mount] ?? packages, ...rest)).then(
      (bytes) =>
        response.setHeader("content-type", types[extname(url)] ?? "application/octet-stream").end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  servers.push(server);
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  return page;
}

/** A page for all of a file's tests, as a new one costs more than they do. Each call gives it the URL of one more file. */
export function sharedPage(html: string) {
  const mounts: Record<string, string> = {};
  let opened: ReturnType<typeof openPage> | undefined;
  return async (context: TestContext, path: string) => {
    // Without a browser, this skips each test that asks.
    await useChromium(context);
    opened ??= openPage(context, html, mounts);
    const mount = `media${Object.keys(mounts).length}`;
    mounts[mount] = dirname(path);
    return { page: await opened, url: `/${mount}/${basename(path)}` };
  };
}
