/** The server, or its Redis, is away for now. */
export class Outage extends Error {}

/** Calls the server. Rejects with its error's message. */
export async function ask<T>(path: string, body?: object, signal?: AbortSignal): Promise<T> {
  const post = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(path, { ...post, signal }).catch(() => undefined);
  // The login has ended, and the page's own address asks for a new one.
  if (response?.status === 401) location.reload();
  // A proxy answers for an absent server with a page of its own.
  const answer = await response?.json().catch(() => undefined);
  if (!response || !answer) throw new Outage("The server does not answer.");
  if (!response.ok) throw new (response.status === 503 ? Outage : Error)(answer.error.message);
  return answer;
}
