// Fails unless an installed package holds every file that its README and its manual point to.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [, , top] = process.argv;
const pages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(top, "docs")).map((name) => join("docs", name)),
];
const missing = pages
  .filter((page) => page.endsWith(".md"))
  .flatMap((page) => {
    const links = readFileSync(join(top, page), "utf8").matchAll(/\]\((?!\w+:|#)([^)#\s]+)/g);
    return [...links].map(([, target]) => ({ page, target }));
  })
  .filter(({ page, target }) => !existsSync(join(top, dirname(page), target)));
for (const { page, target } of missing) console.error(`${page} links to ${target}, which the package lacks`);
process.exitCode = missing.length > 0 ? 1 : 0;
