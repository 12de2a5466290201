import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "./pages.ts";

/** The relative links that lead to no file under `top`, or to no heading in it. */
export function brokenLinks(top: string, pages: Page[]): string[] {
  function leadsSomewhere(from: string, link: string) {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(from), file) : from;
    if (!anchor) return existsSync(join(top, target));
    return pages.some(({ path, anchors }) => path === target && anchors.includes(anchor));
  }
  return pages.flatMap(({ path, links }) =>
    links
      .filter((link) => !URL.canParse(link) && !leadsSomewhere(path, link))
      .map((link) => `${path} links to ${link}`),
  );
}
