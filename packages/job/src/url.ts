import * as z from "zod";

/** An object or a prefix in S3, or a file on a web server. */
export function isUrl(text: string): boolean {
  return /^(s3|https):\/\//.test(text);
}

/** Some servers take a backslash for a slash, and drop what follows a semicolon. */
const dotSegment = /(^|[/\\])\.\.?(;[^/\\]*)?($|[/\\])/;

function decoded(path: string): string {
  return path.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** What is wrong with a URL as a root or a job's location. It never quotes the URL, which may hold a secret. */
export function urlProblem(text: string): string | undefined {
  if (text.startsWith("s3:")) {
    return /^s3:\/\/\w[\w.-]{1,254}(\/|$)/.test(text) ? undefined : "expected s3://bucket/key";
  }
  if (!URL.canParse(text)) return "expected https://host/path";
  if (/^https:\/\/[^/]*@|\?/.test(text)) {
    return "expected a URL without a password or a query; only a file that a job reads may have a query";
  }
  return text.includes("#") ? 'expected a URL without "#"; write it as %23 in a file name' : undefined;
}

/** One spelling for each place. A key is literal, and an https URL is escaped as a browser would. */
export function normalUrl(url: string): string {
  return url.startsWith("s3:") ? url : new URL(url).href;
}

/** The URL of a literal path below another. */
export function joinUrl(base: string, path: string): string {
  const tail = base.startsWith("s3:") ? path : path.split("/").map(encodeURIComponent).join("/");
  return `${base.replace(/\/$/, "")}/${tail}`;
}

/** The literal path from `root` to `url`. Undefined if it lies outside, or a server might take it to. */
export function pathWithin(url: string, root: string): string | undefined {
  const [whole, base] = [normalUrl(url), normalUrl(root).replace(/\/$/, "")];
  if (whole !== base && !whole.startsWith(`${base}/`)) return undefined;
  const path = whole.slice(base.length + 1);
  if (url.startsWith("s3:")) return dotSegment.test(path) ? undefined : path;
  if (dotSegment.test(decoded(decoded(path)))) return undefined;
  return Buffer.from(decoded(path), "latin1").toString();
}

/** The address of a service, which may hold a secret. */
export const httpUrl = z.string().refine((text) => /^https?:\/\//i.test(text) && URL.canParse(text), {
  error: "expected an http:// or https:// URL",
  params: { hideInput: true },
});
