import { createHash, createHmac, randomBytes, randomUUID, timingSafeEqual } from "node:crypto";
import type { CreatedToken, Token, TokenSpec } from "@ffleet/job";
import { toLuaJson } from "../lua/json.ts";
import type { Store } from "../store.ts";

/*
 *   tokens           a hash from each token's id to its StoredToken, as JSON
 *   tokens-version   changes whenever one is revoked
 */

export interface StoredToken {
  token: Token;
  /** Of its text, which is random and long, so a fast hash will do. */
  hash: string;
  /** A server signs with it, so it cannot be kept as a hash. */
  webhookSecret?: string;
}

const hashOf = (text: string) => createHash("sha256").update(text).digest("hex");

/** The same seed gives the same text for an id. */
function textOf(id: string, seed: string): string {
  return `ffleet_${id}_${createHmac("sha256", seed).update(`token ${id}`).digest("hex").slice(0, 48)}`;
}

/** The id of the token that this text claims to be. */
export function tokenIdIn(text: string): string | undefined {
  return /^ffleet_([\da-f]{16})_[\da-f]{48}$/.exec(text)?.[1];
}

export function isTextOf(text: string, { hash }: StoredToken): boolean {
  return timingSafeEqual(Buffer.from(hashOf(text)), Buffer.from(hash));
}

export async function createToken(
  store: Store,
  spec: TokenSpec,
  seed = randomBytes(32).toString("hex"),
): Promise<CreatedToken> {
  const id = randomBytes(8).toString("hex");
  const text = textOf(id, seed);
  const webhook = spec.webhook ? { webhookSecret: `whsec_${randomBytes(32).toString("base64")}` } : {};
  const createdAt = new Date(await store.now()).toISOString();
  const stored: StoredToken = { token: { id, ...spec, createdAt }, hash: hashOf(text), ...webhook };
  await store.write(
    ["HSET", store.key("tokens"), id, toLuaJson(stored)],
    // A new token outdates nothing that a server has read. A Redis that loses its data does, and then has no version.
    ["SET", store.key("tokens-version"), randomUUID(), "NX"],
    ...(spec.webhook ? [["SET", store.key("has-token-webhooks"), 1]] : []),
  );
  return { id, token: text, ...webhook };
}

async function readAll(store: Store): Promise<StoredToken[]> {
  return (await store.call((client) => client.hvals(store.key("tokens")))).map((json) => JSON.parse(json));
}

/** The text of the viewer's token that was made from this secret seed. If there is none, one is made. */
export async function keepViewerToken(store: Store, label: string, seed: string): Promise<string> {
  const kept = (await readAll(store)).find((stored) => isTextOf(textOf(stored.token.id, seed), stored));
  return kept ? textOf(kept.token.id, seed) : (await createToken(store, { viewer: true, label }, seed)).token;
}

/** Oldest first. */
export async function listTokens(store: Store): Promise<Token[]> {
  const tokens = (await readAll(store)).map(({ token }) => token);
  return tokens.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

export async function readToken(store: Store, id: string): Promise<StoredToken | undefined> {
  const json = await store.call((client) => client.hget(store.key("tokens"), id));
  return json === null ? undefined : JSON.parse(json);
}

export function tokenIds(store: Store): Promise<string[]> {
  return store.call((client) => client.hkeys(store.key("tokens")));
}

export function tokensVersion(store: Store): Promise<string | null> {
  return store.call((client) => client.get(store.key("tokens-version")));
}

/** Undefined if there was no such token. */
export async function revokeToken(store: Store, id: string): Promise<Token | undefined> {
  const json = await store.write<string | false>(
    ["HGET", store.key("tokens"), id],
    ["HDEL", store.key("tokens"), id],
    ["SET", store.key("tokens-version"), randomUUID()],
  );
  return json ? JSON.parse(json).token : undefined;
}
