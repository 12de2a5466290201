import * as z from "zod";
import { isUrl, urlProblem } from "./url.ts";
import { refuse } from "./validate.ts";

/** Where a job reads or writes: an absolute path, or a path inside the root of that name or scheme. */
export interface Location {
  root?: string;
  path: string;
}

const reservedRootNames = ["s3", "http", "https", "file"];

/** Single letters are left to Windows drives. */
export function isRootName(name: string): boolean {
  return /^[a-z][\w-]+$/i.test(name) && !reservedRootNames.includes(name.toLowerCase());
}

/** Paths are literal: nothing is percent-decoded. */
export function parseLocation(text: string): Location {
  const [, root, path] = /^([\w-]{2,}):\/\/(.*)$/s.exec(text) ?? [];
  return root === undefined || path === undefined ? { path: text } : { root, path };
}

/** What is wrong with a location's form, if anything. */
export function locationProblem(text: string): string | undefined {
  if (isUrl(text)) return urlProblem(text);
  const { root, path } = parseLocation(text);
  if (root === undefined ? /^(\/|[a-z]:[\\/]|\\\\)/i.test(path) : isRootName(root)) return undefined;
  return 'expected an absolute path or a named root such as "media://raw/ep1.wav", or an s3:// or https:// URL';
}

export const location = z
  .string()
  .max(4096)
  .refine((text) => !text.includes("\0"), "expected a path without a NUL character")
  .superRefine((text, context) => {
    const message = locationProblem(text);
    // A URL may be signed.
    if (message) refuse(context, [], message, /:\/\/.*[?@]/.test(text) ? undefined : text);
  });

/** The extension of the last path segment, in lower case and without its dot; "" for none. */
export function extensionOf(path: string): string {
  return /[^/\\]\.([^./\\]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}
