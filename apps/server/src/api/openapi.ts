import swagger from "@fastify/swagger";
import { jsonSchemaTransform, jsonSchemaTransformObject } from "fastify-type-provider-zod";
import manifest from "../../../../package.json" with { type: "json" };
import { forTenants } from "../access/rules.ts";
import type { App } from "../app.ts";

export async function addOpenApi(app: App): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "ffleet", description: manifest.description, version: manifest.version },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: [{ token: [] }],
    },
    transform(operation) {
      const { schema, url } = jsonSchemaTransform(operation);
      return {
        schema: { ...schema, "x-access": [operation.route.config?.access ?? "operator"].flat() },
        url,
      };
    },
    transformObject: jsonSchemaTransformObject,
  });
  app.get("/openapi.json", { schema: { hide: true }, config: forTenants }, () => app.swagger());
}
