import { createHash, createHmac, randomBytes } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";

const lifeSeconds = 7 * 86_400;

const digest = (text: string) => createHash("sha256").update(text).digest("hex");

/**
 * A browser's login: a cookie that holds its own expiry and any viewer's token's id, signed with the operator's token. A
 * new token ends them all. Scripts cannot touch that cookie, so it counts only beside a second one, which a page deletes
 * to log out without the server.
 */
export class Sessions {
  readonly #cookie: string;
  /** The second one's name. */
  readonly pageCookie: string;

  constructor(token: string) {
    // Cookies know no ports, so two fleets on one machine need two names.
    this.#cookie = `ffleet-${createHmac("sha256", token).update("cookie name").digest("hex").slice(0, 6)}`;
    this.pageCookie = `${this.#cookie}-page`;
  }

  open({ headers }: FastifyRequest, reply: FastifyReply, viewerId?: string): FastifyReply {
    const secure = headers["x-forwarded-proto"] === "https";
    const options = { sameSite: "lax", secure, path: "/", maxAge: lifeSeconds } as const;
    const secret = randomBytes(16).toString("hex");
    // After a dash, a server of 0.2.0 would pass over the id, and take a viewer for the operator.
    const login = `${Date.now() + lifeSeconds * 1000}-${digest(secret)}${viewerId ? `_${viewerId}` : ""}`;
    return reply
      .setCookie(this.#cookie, login, { ...options, signed: true, httpOnly: true })
      .setCookie(this.pageCookie, secret, options);
  }

  /** Undefined if the browser is not logged in. */
  find(request: FastifyRequest): { viewerId?: string } | undefined {
    const { valid, value } = request.unsignCookie(request.cookies[this.#cookie] ?? "");
    const [expiry, proof, viewerId] = valid ? value.split(/[-_]/) : [];
    const secret = request.cookies[this.pageCookie] ?? "";
    const isOpen = Number(expiry) > Date.now() && proof === digest(secret);
    return isOpen ? { viewerId } : undefined;
  }
}
