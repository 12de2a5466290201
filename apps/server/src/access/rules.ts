import type { Token } from "@ffleet/job";
import type { Client, Driver } from "@ffleet/sdk/internal";

type Role = "tenant" | "viewer";

/** Who may use a route besides the operator. With `anyone`, nobody is asked for a token. */
type Access = Role | Role[] | "anyone";

declare module "fastify" {
  interface FastifyContextConfig {
    /** A route without it is the operator's alone. */
    access?: Access;
  }

  interface FastifyRequest {
    /** Undefined for the operator. */
    token: Token | undefined;
    /** The fleet as the caller may use it. A route that is open to tenants must use no other. */
    fleet: Client;
    driver: Driver;
  }
}

export const forTenants = { access: "tenant" } as const;

export const forViewers = { access: "viewer" } as const;

export const roleOf = (token: Token): Role => (token.viewer ? "viewer" : "tenant");

export function allows(access: Access | undefined, role: Role): boolean {
  return [access].flat().includes(role);
}
