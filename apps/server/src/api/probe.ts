import { mediaInfo } from "@ffleet/job";
import * as z from "zod";
import { forTenants } from "../access/rules.ts";
import type { App } from "../app.ts";
import { answers } from "./schemas.ts";

export function addProbeRoute(app: App): void {
  const schema = {
    operationId: "probe",
    summary: "Have a worker report a file's duration, streams and chapters.",
    body: z.strictObject({ input: z.string() }),
    response: answers(mediaInfo.meta({ id: "MediaInfo" })),
  };
  app.post("/v1/probe", { config: forTenants, schema }, ({ body, fleet }) => fleet.probe(body.input));
}
