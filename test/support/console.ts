import { expect, type TestContext } from "vitest";
import { useChromium } from "./chromium.ts";
import { token } from "./server.ts";

/** If it were ever taken for HTML, the page would hold an element with this id. */
export const markup = "<b id=injected>é";

export const phone = { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true };

/**
 * A page that fails its test if it asks another site for anything, throws, or takes users' text for HTML. It is logged
 * in unless told otherwise, agrees to every question, and has a clock that the test can move on.
 */
export async function openPage(context: TestContext, url: string, { isLoggedIn = true, ...options } = {}) {
  const { origin } = new URL(url);
  const page = await (await useChromium(context)).newPage(options);
  page.setDefaultTimeout(60_000);
  const [faults, questions] = [[], []];
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
  page.on("dialog", (dialog) => {
    questions.push(dialog.message());
    void dialog.accept();
  });
  context.onTestFinished(async () => {
    expect([faults, await page.locator("#injected").count()]).toEqual([[], 0]);
    await page.close();
  });
  await page.clock.install();
  if (isLoggedIn) await page.request.get(`${origin}/?token=${token}`, { maxRedirects: 0 });
  await page.goto(url);

  const region = (name: string) => page.getByRole("region", { name, exact: true });
  return Object.assign(page, {
    questions,
    region,
    /** Clicks an action's button, waits for its notice, and skips the moment in which buttons then rest. */
    async act(button, notice: string, click = "click") {
      await button[click]();
      await page.getByRole("status").getByText(notice).waitFor();
      await expect
        .poll(() => page.clock.runFor(300).then(() => page.locator("[aria-disabled=true]").count()))
        .toBe(0);
    },
  });
}
