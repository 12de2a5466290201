import { FleetError } from "./errors.ts";
import { location } from "./location.ts";
import { isUrl, pathWithin } from "./url.ts";

// The folders to which a token binds its holder. Here only spellings are compared. Storage follows the links.

/** Some file systems ignore case, ligatures, and dots or spaces at the end of a name. */
const hasDetour = (path: string) =>
  path
    .normalize("NFKC")
    .split(/[/\\]/)
    .some((name) => /^\.(\.|ffleet[. ]*)?$/i.test(name));

export const folder = location.refine(
  (text) => !hasDetour(text),
  'expected a folder without ".", ".." or ".ffleet" in its path',
);

/** A folder is not inside itself: an output there would replace it, and be staged outside it. */
export function isInFolder(location: string, folder: string): boolean {
  const start = folder.endsWith("/") ? folder : `${folder}/`;
  const path = isUrl(folder)
    ? isUrl(location) && URL.canParse(location) && pathWithin(location, folder)
    : location.startsWith(start) && location.slice(start.length);
  return typeof path === "string" && /[^/\\]/.test(path) && !hasDetour(path);
}

/** Without `folders`, every location passes. */
export function assertInFolders(location: string, folders: string[] | undefined): void {
  if (folders?.every((folder) => !isInFolder(location, folder)))
    throw new FleetError(
      "FORBIDDEN",
      `${location} is not inside the token's folders (${folders.join(", ")})`,
    );
}
