import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { brokenLinks } from "./links.ts";
import { readPages } from "./pages.ts";

const top = fileURLToPath(new URL("../..", import.meta.url));

test("every link in the manual leads to a file and a heading", () => {
  expect(brokenLinks(top, readPages(top))).toEqual([]);
});

test("a link to a missing file or heading is found", () => {
  const links = ["../README.md", "#here", "https://example.com/#x", "gone.md", "#gone"];
  expect(brokenLinks(top, [{ path: "docs/a.md", anchors: ["here"], links, blocks: [] }])).toEqual([
    "docs/a.md links to gone.md",
    "docs/a.md links to #gone",
  ]);
});
