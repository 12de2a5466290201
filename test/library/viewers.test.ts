import { afterAll, expect, test } from "vitest";
import { closeChromium } from "../support/chromium.ts";
import { openPage } from "../support/console.ts";
import { clientOf, token } from "../support/server.ts";
import { useLibrary } from "./support.ts";

afterAll(closeChromium);

test("up prints one link for viewers until it is revoked, which plays the library and opens nothing else", async (context) => {
  const { rig, library, folder, out, add } = await useLibrary();
  await add("Heat (1995).mp4", "playable");
  await library.scan(folder);
  async function up() {
    const command = rig.start(["up", "--library", out], { FFLEET_TOKEN: token, FFLEET_CORES: "1" });
    await command.logged("worker started");
    return clientOf(command);
  }
  const printed = async (command) =>
    /For viewers: +http:\/\/[^/]+(\S+)/.exec((await command.kill()).stderr)[1];
  const link = await printed(await up());
  const server = await up();

  const page = await openPage(context, server.url + link, { isLoggedIn: false });
  expect(page.url()).toBe(`${server.url}/library`);
  await page.getByText("Heat").first().click();
  await expect
    .poll(() => page.evaluate(() => document.querySelector("video")?.currentTime))
    .toBeGreaterThan(0);
  expect(await page.getByRole("link", { name: "Fleet" }).count()).toBe(0);
  await page.goto(server.url);
  expect(page.url()).toBe(`${server.url}/library`);

  const [household, ...others] = await rig.fleet.tokens.list();
  expect([household.label, others]).toEqual(["household", []]);
  await server.send(`/v1/tokens/${household.id}`, { method: "DELETE" });
  await page.clock.runFor(2000);
  await page.getByRole("button", { name: "Log in" }).waitFor();
  expect(await printed(server)).toBe(link);
  expect(await printed(await up())).not.toBe(link);
});
