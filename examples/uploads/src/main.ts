import { resolve } from "node:path";
import { Fleet } from "ffleet";
import { createService } from "./service.js";

const { MEDIA = "media", PORT = "3000", FFLEET_WEBHOOK_SECRET: webhookSecret } = process.env;
if (!webhookSecret) throw new Error("set FFLEET_WEBHOOK_SECRET to the secret that the fleet's server has");

const service = await createService({ fleet: new Fleet(), folder: resolve(MEDIA), webhookSecret });
console.log(`Open ${await service.listen({ host: "127.0.0.1", port: Number(PORT) })}`);
