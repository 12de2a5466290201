import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import type { Command } from "./command.ts";
import type { Rig } from "./rig.ts";
import { until } from "./until.ts";

export const token = "a-token-for-tests";

/** A client of the server in this command, once it listens. */
export async function clientOf(command: Command, bearer = token) {
  const { url } = await Promise.race([
    command.logged("server started"),
    command.ended().then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  const send = (path: string, init = {}) =>
    fetch(url + path, { ...init, headers: { authorization: `Bearer ${bearer}`, ...init.headers } });
  const read = async (response: Response) => ({ status: response.status, body: await response.json() });
  return Object.assign(command, {
    url: String(url),
    send,
    get: (path: string) => send(path).then(read),
    post: (path: string, body?: unknown) =>
      send(path, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      }).then(read),
  });
}

/** `ffleet server`, on a free port. */
export function startServer(rig: Rig, env = {}) {
  return clientOf(rig.start(["server"], { FFLEET_TOKEN: token, ...env }));
}

/** A webhook receiver that checks signatures. Set `answer` to a status, or to 0 for none at all. */
export async function startReceiver(rig: Rig) {
  const secret = `whsec_${Buffer.from("a secret of the test's own").toString("base64")}`;
  const calls = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const { headers, url } = request;
      calls.push({
        ...new Webhook(receiver.secrets.get(url) ?? secret).verify(body, headers),
        headers,
        url,
        answer: receiver.answer,
      });
      if (receiver.answer) response.writeHead(receiver.answer, receiver.headers).end();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  rig.defer(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`;
  const receiver = {
    url,
    /** Those of tokens, by the path of their webhook. */
    secrets: new Map<string, string>(),
    answer: 200,
    headers: { location: "/elsewhere" } as Record<string, string>,
    calls,
    env: { FFLEET_WEBHOOK_URL: url, FFLEET_WEBHOOK_SECRET: secret },
    /** The first webhook of this type about this job that was accepted. */
    accepted: (id: string, type: string) =>
      until(
        () => calls.find((call) => call.data.id === id && call.type === type && call.answer === 200),
        `${type} ${id}`,
      ),
  };
  return receiver;
}
