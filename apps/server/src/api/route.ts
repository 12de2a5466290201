import type { FastifyContextConfig } from "fastify";
import { forTenants, forViewers } from "../access/rules.ts";

function routeFor(config: FastifyContextConfig) {
  return <Schema>(operationId: string, summary: string, schema: Schema) => ({
    config,
    schema: { operationId, summary, ...schema },
  });
}

// The options of a route, by who may call it beside the operator. The OpenAPI document shows its id and its summary.
export const operatorRoute = routeFor({});
export const tenantRoute = routeFor(forTenants);
export const viewerRoute = routeFor(forViewers);

/** For a route whose schema only describes the request, which the SDK or a library must see as it was sent. */
export const unchecked = { validatorCompiler: () => () => true };
