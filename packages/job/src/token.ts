import * as z from "zod";
import { folder } from "./folders.ts";
import { priority } from "./priority.ts";
import { tenantName } from "./tenant.ts";
import { httpUrl } from "./url.ts";
import { validate } from "./validate.ts";

/** A note of your own, for lists. */
const label = z.string().min(1).max(200).optional();

export const viewerTokenRequest = z.strictObject({ viewer: z.literal(true), label });

export const tenantTokenRequest = z.strictObject({
  viewer: z.literal(false).optional(),
  label,
  tenant: tenantName,
  /** Its jobs read and write only inside these. */
  folders: z.array(folder).min(1).max(32),
  /** `normal` unless set, as anything higher would put one customer ahead of all the others. */
  maxPriority: priority.default("normal"),
  /** Whether it may use the `ffmpeg` preset. */
  commands: z.boolean().default(false),
  /** The URL that is told when a job which this token added has ended. */
  webhook: httpUrl.optional(),
});

/** What a token's holder may do with the jobs of one tenant. */
export type TenantRights = z.output<typeof tenantTokenRequest>;

/** Its holder can only browse and play the library. */
interface ViewerRights extends z.output<typeof viewerTokenRequest> {
  tenant?: undefined;
  folders?: undefined;
  webhook?: undefined;
}

export type TokenRequest = ViewerRights | z.input<typeof tenantTokenRequest>;

/** An accepted request for a token. */
export type TokenSpec = ViewerRights | TenantRights;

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
