import {
  type CreatedToken,
  FleetError,
  type Token,
  type TokenRequest,
  toTokenSpec,
  validate,
} from "@ffleet/job";
import * as z from "zod";
import type { Driver } from "./driver.ts";

/** The tokens with which customers and viewers use the fleet's server. */
export interface Tokens {
  /** Its secrets are given only here. */
  create(request: TokenRequest): Promise<CreatedToken>;
  /** Oldest first. */
  list(): Promise<Token[]>;
  /** It stops working within a second. The jobs that it added go on. Resolves with it as it was. */
  revoke(id: string): Promise<Token>;
}

// Someone may give the token itself, which must not end up in a message or a URL.
const tokenId = z.string().refine((text) => !text.startsWith("ffleet_"), {
  error: "expected a token's id, which is the part between its underscores",
  params: { hideInput: true },
});

export function tokens(driver: Driver): Tokens {
  return {
    create: async (request) => driver.createToken(toTokenSpec(request)),
    list: () => driver.tokens(),
    async revoke(id) {
      const revoked = await driver.revokeToken(validate(tokenId, id, { at: ["id"] }));
      if (!revoked) throw new FleetError("TOKEN_NOT_FOUND", `there is no token ${id}`);
      return revoked;
    },
  };
}
