import { type TokenRequest, tenantTokenRequest, viewerTokenRequest } from "@ffleet/job";
import * as z from "zod";
import type { App } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { operatorRoute, unchecked } from "./route.ts";
import { answers, byId, listOf, problems, whole } from "./schemas.ts";

const listed = { id: z.string(), createdAt: z.iso.datetime() };

const token = z
  .union([tenantTokenRequest.extend(listed), viewerTokenRequest.extend(listed)])
  .meta({ id: "Token" });

const created = z.object({ id: z.string(), token: z.string(), webhookSecret: z.string().optional() });

export function addTokenRoutes(app: App, { fleet, tokens }: ServerContext): void {
  const create = operatorRoute(
    "createToken",
    "Create a token for a tenant or a viewer. Its secrets are shown only in this answer.",
    { body: z.union([tenantTokenRequest, viewerTokenRequest]), response: { ...problems, 201: created } },
  );
  // The SDK's errors name the field, which those of a union cannot.
  app.post("/v1/tokens", { ...create, ...unchecked }, async ({ body }, reply) =>
    reply.status(201).send(await fleet.tokens.create(body as TokenRequest)),
  );
  app.get(
    "/v1/tokens",
    operatorRoute("listTokens", "List the tokens.", { response: answers(listOf(token)) }),
    async () => whole(await fleet.tokens.list()),
  );
  app.delete(
    "/v1/tokens/:id",
    operatorRoute("revokeToken", "Revoke a token.", { params: byId, response: answers(token) }),
    async ({ params }) => {
      const revoked = await fleet.tokens.revoke(params.id);
      tokens.drop(revoked.id);
      return revoked;
    },
  );
}
