import type { Token } from "@ffleet/job";
import { Client, confined, type Driver } from "@ffleet/sdk/internal";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { ServerContext } from "../context.ts";

type Listener = (id?: string) => void;

/** What the server keeps for one token. */
interface Holder {
  /** A viewer has none. */
  confined?: { fleet: Client; driver: Driver };
  replies: Set<FastifyReply>;
  stopListening: (() => void)[];
}

/** An event stream may simply end. Anything else must not look whole. */
function cutOff(reply: FastifyReply): void {
  if (String(reply.getHeader("content-type")).startsWith("text/event-stream")) reply.raw.end();
  else reply.raw.destroy();
}

/** Gives the holder of each token the fleet as they may use it, until the token is revoked. */
export class Holders {
  readonly #context: ServerContext;
  readonly #byId = new Map<string, Holder>();
  /** By tenant. */
  readonly #listeners = new Map<string, Set<Listener>>();
  #isListening = false;

  constructor(context: ServerContext) {
    this.#context = context;
    context.tokens.onRevoked = (id) => {
      const holder = this.#byId.get(id);
      this.#byId.delete(id);
      holder?.replies.forEach(cutOff);
      for (const stop of holder?.stopListening ?? []) stop();
    };
  }

  admit(token: Token, request: FastifyRequest, reply: FastifyReply): void {
    const { confined, replies } = this.#byId.get(token.id) ?? this.#add(token);
    Object.assign(request, { token }, confined);
    replies.add(reply);
    reply.raw.once("close", () => replies.delete(reply));
  }

  #add(token: Token): Holder {
    const holder: Holder = { replies: new Set(), stopListening: [] };
    if (!token.viewer) {
      const listen = (listener: Listener) => holder.stopListening.push(this.#listen(token.tenant, listener));
      const driver = confined(this.#context.driver, token, listen);
      holder.confined = { driver, fleet: new Client(driver) };
    }
    this.#byId.set(token.id, holder);
    return holder;
  }

  /** All tokens share one subscription. Returns the function that ends this listener's part in it. */
  #listen(tenant: string, listener: Listener): () => void {
    if (!this.#isListening) {
      this.#context.store.listen(
        "tenant-changes",
        (message) => {
          const space = message.indexOf(" ");
          for (const tell of this.#listeners.get(message.slice(space + 1)) ?? [])
            tell(message.slice(0, space));
        },
        () => this.#listeners.forEach((listeners) => listeners.forEach((tell) => tell())),
      );
    }
    this.#isListening = true;
    const listeners = this.#listeners.get(tenant) ?? new Set();
    this.#listeners.set(tenant, listeners.add(listener));
    return () => listeners.delete(listener) && listeners.size === 0 && this.#listeners.delete(tenant);
  }
}
