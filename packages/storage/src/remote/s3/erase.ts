import { hasStatus } from "../origin.ts";
import type { S3 } from "./client.ts";
import { severalAtOnce } from "./upload.ts";

// In a versioned bucket, as Backblaze's are by default, a delete by name only hides an object, which stays billed.
// What was never published is therefore deleted version by version.

/** A film's stream is thousands of objects, and not every store can delete several in one request. */
const deletesAtOnce = 32;

/** Returns false if the credentials or an object lock forbid it. */
export async function eraseVersion(s3: S3, url: string, id: string): Promise<boolean> {
  return s3.delete(url, id).then(
    () => true,
    (error: unknown) => {
      if (hasStatus(error, 400, 403, 405, 501)) return false;
      throw error;
    },
  );
}

/** Deletes these objects, and every version of those below `prefix` that `isOwn` accepts. */
export async function erase(
  s3: S3,
  prefix: string,
  urls: string[],
  isOwn: (url: string) => boolean = () => true,
): Promise<void> {
  const versions = (await s3.versions(prefix)).filter(({ url }) => isOwn(url));
  const [byName, kept] = [new Set(urls), new Set<string>()];
  // The latest go last, so that no crash brings an earlier one back.
  for (const round of [false, true]) {
    await severalAtOnce(
      versions.filter(({ isLatest }) => isLatest === round),
      async ({ url, id, isLatest }) => {
        if (!(await eraseVersion(s3, url, id))) kept.add(url);
        else if (isLatest && !kept.has(url)) byName.delete(url);
      },
      deletesAtOnce,
    );
  }
  await severalAtOnce([...byName], (url) => s3.delete(url), deletesAtOnce);
}

export function eraseObject(s3: S3, url: string): Promise<void> {
  return erase(s3, url, [url], (other) => other === url);
}

/** Only for prefixes that ffleet made up. With `keepHistory`, a versioned bucket can still restore what was there. */
export async function removeAll(s3: S3, prefix: string, { keepHistory = false } = {}): Promise<void> {
  const [uploads, names] = await Promise.all([s3.uploads(prefix), s3.names(prefix)]);
  await severalAtOnce(uploads, (upload) => s3.abort(upload));
  const urls = names.map((name) => prefix + name);
  await (keepHistory ? severalAtOnce(urls, (url) => s3.delete(url), deletesAtOnce) : erase(s3, prefix, urls));
}
