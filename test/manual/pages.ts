import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { slug } from "github-slugger";
import { marked } from "marked";

export interface Page {
  /** From the top of the package. */
  path: string;
  anchors: string[];
  links: string[];
  /** The fenced blocks, except those that follow a comment such as `<!-- not run: it needs a GPU -->`. */
  blocks: { language?: string; code: string }[];
}

/** The README, the changelog and the manual of a checkout or an installed package. */
export function readPages(top: string): Page[] {
  const docs = readdirSync(join(top, "docs"), { recursive: true, encoding: "utf8" });
  return ["README.md", "CHANGELOG.md", ...docs.map((name) => join("docs", name))]
    .filter((path) => path.endsWith(".md"))
    .map((path) => parsePage(path, readFileSync(join(top, path), "utf8")));
}

function parsePage(path: string, markdown: string): Page {
  const page: Page = { path, anchors: [], links: [], blocks: [] };
  let previous = "";
  void marked.walkTokens(marked.lexer(markdown), (token) => {
    if (token.type === "heading") page.anchors.push(slug(token.text));
    if (token.type === "link" || token.type === "image") page.links.push(token.href);
    if (token.type === "code" && !previous.startsWith("<!-- not run:"))
      page.blocks.push({ language: token.lang, code: token.text });
    if (token.type !== "space") previous = token.raw;
  });
  return page;
}

/** A page's blocks in one language continue one another, so they make one program. */
export function program({ blocks }: Page, language: string): string {
  return blocks
    .filter((block) => block.language === language)
    .map(({ code }) => code)
    .join("\n");
}
