import { FleetError } from "@ffleet/job";
import type { Opening } from "../backend.ts";
import { inputChanged, type Source } from "../source.ts";
import { hasStatus, type Origin, unlessMissing } from "./origin.ts";
import type { Relay } from "./relay.ts";

/** An object's tag is a hash of its bytes, or of its parts. Some gateways give all objects a tag of zeros. */
const contentTag = /^"?(?!0{32})[\da-f]{32}(-\d+)?"?$/;

/** `location` is as the job gave it. */
export async function openRemoteSource(
  origin: Origin,
  relay: Relay,
  { location, url }: { location: string; url: string },
  { signal, onFailure }: Opening,
): Promise<Source> {
  const stat = () => origin.stat(url, signal).finally(() => signal.throwIfAborted());
  if (/^\w+:\/\/[^/]*$|\/$/.test(url))
    throw new FleetError("INPUT_UNREADABLE", `${location} is a folder, not a file`);
  const version = await stat().catch((error: unknown) => {
    if (hasStatus(error, 404, 410)) throw new FleetError("INPUT_NOT_FOUND", `${location} does not exist`);
    if (!hasStatus(error, 401, 403)) throw error;
    throw new FleetError("INPUT_UNREADABLE", `${location} cannot be read: access is denied`);
  });
  if (version.bytes === 0) throw new FleetError("INPUT_UNREADABLE", `${location} is empty`);

  await relay.listen();
  relay.lend(origin, version, signal, (error) => {
    if (hasStatus(error, 404, 410, 412, 416)) onFailure?.(inputChanged(location));
    else if (error instanceof Error) onFailure?.(error);
  });
  return {
    location,
    path: relay.pathOf(version),
    url,
    // The URL, which is the same whatever a host calls its root.
    identity: { name: url, bytes: version.bytes, tag: version.tag },
    digest: async () => (url.startsWith("s3:") && contentTag.test(version.tag) ? version.tag : undefined),
    async isUnchanged() {
      const now = await stat().catch(unlessMissing);
      return now?.tag === version.tag && now.bytes === version.bytes;
    },
  };
}
