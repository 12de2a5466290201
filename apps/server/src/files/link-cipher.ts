import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { linkSecret } from "@ffleet/queue";
import type { ServerContext } from "../context.ts";

/** What a link grants. It is encrypted as well as signed, as a location tells of the server's folders and customers. */
export interface Link {
  location: string;
  isFolder: boolean;
  /** In milliseconds. */
  expiresAt: number;
  /** The id of the token that made it, unless that was the operator's. */
  token?: string;
}

const [cipherName, nonceBytes, tagBytes] = ["aes-256-gcm", 12, 16] as const;

/** A new FFLEET_TOKEN ends all links. With the random secret, a link is no help in guessing that token. */
async function keyOf({ store, token }: ServerContext): Promise<Buffer> {
  return createHmac("sha256", await linkSecret(store))
    .update(token)
    .digest();
}

export async function encryptLink(context: ServerContext, link: Link): Promise<string> {
  const nonce = randomBytes(nonceBytes);
  const cipher = createCipheriv(cipherName, await keyOf(context), nonce);
  const text = [cipher.update(JSON.stringify(link)), cipher.final()];
  return Buffer.concat([nonce, cipher.getAuthTag(), ...text]).toString("base64url");
}

/** Undefined unless this fleet encrypted this very text. */
export async function decryptLink(context: ServerContext, encrypted: string): Promise<Link | undefined> {
  const bytes = Buffer.from(encrypted, "base64url");
  if (bytes.length <= nonceBytes + tagBytes || bytes.toString("base64url") !== encrypted) return undefined;
  const decipher = createDecipheriv(cipherName, await keyOf(context), bytes.subarray(0, nonceBytes));
  decipher.setAuthTag(bytes.subarray(nonceBytes, nonceBytes + tagBytes));
  try {
    const text = [decipher.update(bytes.subarray(nonceBytes + tagBytes)), decipher.final()];
    return JSON.parse(Buffer.concat(text).toString());
  } catch {
    return undefined;
  }
}
