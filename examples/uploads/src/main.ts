import { Fleet } from "ffleet";
import { createService } from "./service.js";

const {
  FFLEET_URL: url = "http://127.0.0.1:4680",
  FFLEET_TOKEN: token,
  WEBHOOK_SECRET: webhookSecret,
} = process.env;
const { FOLDER: folder = "media://acme", LINK_EXPIRES: linkExpires = "1h", PORT = "3000" } = process.env;
if (!token || !webhookSecret)
  throw new Error("set FFLEET_TOKEN and WEBHOOK_SECRET to what `ffleet tokens create` printed");

const service = await createService({ fleet: new Fleet({ url, token }), folder, webhookSecret, linkExpires });
console.log(`Open ${await service.listen({ host: "127.0.0.1", port: Number(PORT) })}`);
