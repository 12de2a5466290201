import { randomBytes } from "node:crypto";
import { type Entry, versionOf } from "../catalog/entry.ts";

/** All that a stream's name holds. Any process can serve the stream from that, also after a restart. */
export interface Address {
  id: string;
  version: string;
  /** What its tracks are cut from. */
  from: "source" | "mp4";
  viewer: string;
  session: string;
}

export function newAddress(entry: Entry, from: Address["from"], viewer: string): Address {
  return { id: entry.id, version: versionOf(entry), from, viewer, session: randomBytes(6).toString("hex") };
}

export function showAddress({ id, version, from, viewer, session }: Address): string {
  return [id, version, from, viewer, session].join(".");
}

export function readAddress(stream: string): Address | undefined {
  const [, id, version = "", from, viewer = "", session = ""] =
    /^(\w{20})\.(\w{8})\.(source|mp4)\.(\w{20})\.(\w{12})$/.exec(stream) ?? [];
  return id ? { id, version, from: from === "mp4" ? from : "source", viewer, session } : undefined;
}
