import { createHmac } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";

const lifeSeconds = 7 * 86_400;

/** A browser's login: a cookie that holds its own expiry, signed with the token. A new token ends them all. */
export class Sessions {
  readonly #cookie: string;

  constructor(token: string) {
    // Cookies know no ports, so two fleets on one machine need two names.
    this.#cookie = `ffleet-${createHmac("sha256", token).update("cookie name").digest("hex").slice(0, 6)}`;
  }

  open({ headers }: FastifyRequest, reply: FastifyReply): FastifyReply {
    return reply.setCookie(this.#cookie, String(Date.now() + lifeSeconds * 1000), {
      signed: true,
      httpOnly: true,
      sameSite: "lax",
      secure: headers["x-forwarded-proto"] === "https",
      path: "/",
      maxAge: lifeSeconds,
    });
  }

  close(reply: FastifyReply): FastifyReply {
    return reply.clearCookie(this.#cookie, { path: "/" });
  }

  isOpen(request: FastifyRequest): boolean {
    const { valid, value } = request.unsignCookie(request.cookies[this.#cookie] ?? "");
    return valid && Number(value) > Date.now();
  }
}
