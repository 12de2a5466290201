import type { Redis } from "ioredis";

type Client = Record<string, string | undefined>;

function toClients(list: string): Client[] {
  const toClient = (line: string) => Object.fromEntries(line.split(" ").map((field) => field.split("=")));
  return list.trim().split("\n").map(toClient);
}

/** Release 0.1 did not name its connections, so they are told by all else that Redis shows of them. */
function mayBeOld({ name, db, user, resp, cmd = "", ...client }: Client, own: Client): boolean {
  const isAlike =
    name === "" && db === own.db && user === own.user && /^(ioredis.*)?$/.test(client["lib-name"] ?? "");
  return isAlike && (resp === undefined ? /^(eval|publish)/.test(cmd) : resp === own.resp);
}

/**
 * An old process checks the data's format only when it connects, so this has it connect again: it then stops, and
 * says that it must be upgraded. Where Redis does not allow that, it can still add and lease nothing.
 */
export async function disconnectOldClients(client: Redis): Promise<void> {
  try {
    const [id, list] = await Promise.all([client.client("ID"), client.client("LIST", "TYPE", "NORMAL")]);
    const clients = toClients(String(list));
    const own = clients.find((each) => each.id === String(id)) ?? {};
    for (const old of clients.filter((each) => each !== own && mayBeOld(each, own)))
      await client.client("KILL", "ID", old.id ?? "");
  } catch (error) {
    if (!(error instanceof Error && error.name === "ReplyError")) throw error;
  }
}
