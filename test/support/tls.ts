import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { execa } from "execa";
import type { TestContext } from "vitest";
import { useProgram } from "./programs.ts";
import type { Rig } from "./rig.ts";

/** An https server on loopback, which the rig's commands trust. Returns its origin. */
export async function startSite(rig: Rig, context: TestContext, answer: RequestListener) {
  const openssl = useProgram("openssl", context);
  const [key, cert] = [join(rig.folder, "key.pem"), join(rig.folder, "cert.pem")];
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  await execa`${openssl} req -x509 -newkey rsa:2048 -nodes -keyout ${key} -out ${cert} ${subject}`;
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  rig.defer(() => server.close().closeAllConnections());
  rig.env.NODE_EXTRA_CA_CERTS = cert;
  return `https://127.0.0.1:${server.address().port}`;
}
