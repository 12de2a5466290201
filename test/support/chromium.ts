import { type Browser, chromium } from "playwright-core";
import type { TestContext } from "vitest";
import which from "which";

const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

function findChromium(): string | undefined {
  const found = names.map((name) => which.sync(name, { nothrow: true }));
  return process.env.CHROMIUM_PATH || (found.find((path) => path !== null) ?? undefined);
}

const disabledFeatures = [
  // Each window would render its address bar's menus, and start processes that cost more than a test's page.
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
  "SpareRendererForSitePerProcess,AudioServiceOutOfProcess",
  // This list replaces Playwright's, in which these keep the browser off the network and pages easy to drive.
  "AimEnabled,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch",
  "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,ThirdPartyStoragePartitioning",
];

let launched: Promise<Browser> | undefined;

/** The test file's one browser. Without Chromium the test is skipped, except in CI, where it fails. */
export function useChromium({ skip }: Pick<TestContext, "skip">): Promise<Browser> {
  const executablePath = findChromium();
  const absent = "Chromium is not on PATH, and CHROMIUM_PATH is not set";
  if (!executablePath && process.env.CI) throw new Error(absent);
  if (!executablePath) skip(absent);
  launched ??= chromium.launch({
    executablePath,
    args: [
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--autoplay-policy=no-user-gesture-required",
      "--disable-gpu",
      `--disable-features=${disabledFeatures.join()}`,
    ],
  });
  return launched;
}

/** For `afterAll`. */
export async function closeChromium(): Promise<void> {
  await (await launched)?.close();
  launched = undefined;
}
