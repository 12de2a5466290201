import * as z from "zod";
import { folder } from "./folders.ts";
import type { Priority } from "./priority.ts";
import { priority } from "./request.ts";
import { tenantName } from "./tenant.ts";
import { httpUrl } from "./url.ts";
import { validate } from "./validate.ts";

const label = z.string().min(1).max(200).optional();

export const viewerTokenRequest = z.strictObject({ viewer: z.literal(true), label });

export const tenantTokenRequest = z.strictObject({
  viewer: z.literal(false).optional(),
  label,
  tenant: tenantName,
  folders: z.array(folder).min(1).max(32),
  // Anything higher would put one customer ahead of all the others.
  maxPriority: priority.default("normal"),
  commands: z.boolean().default(false),
  webhook: httpUrl.optional(),
});

/** What a token's holder may do with the jobs of one tenant. */
export interface TenantRights {
  viewer?: false;
  tenant: string;
  /** Its jobs read and write only inside these. */
  folders: string[];
  /** `normal` unless set. */
  maxPriority: Priority;
  /** Whether it may use the `ffmpeg` preset. */
  commands: boolean;
  /** The URL that is told when a job which this token added has ended. */
  webhook?: string;
}

/** Its holder can only browse and play the library. */
interface ViewerRights {
  viewer: true;
  tenant?: undefined;
  folders?: undefined;
  webhook?: undefined;
}

interface Labelled {
  /** A note of your own, for lists. */
  label?: string;
}

export type TokenRequest = Labelled &
  (ViewerRights | (Pick<TenantRights, "tenant" | "folders"> & Partial<TenantRights>));

/** An accepted request for a token. */
export type TokenSpec = Labelled & (ViewerRights | TenantRights);

/** A token as it is listed, without its secrets. */
export type Token = TokenSpec & { id: string; createdAt: string };

/** Its secrets are shown this once. */
export interface CreatedToken {
  id: string;
  token: string;
  /** What its webhooks are signed with, if it has a `webhook`. */
  webhookSecret?: string;
}

export function toTokenSpec(request: TokenRequest): TokenSpec {
  return request?.viewer ? validate(viewerTokenRequest, request) : validate(tenantTokenRequest, request);
}
