import cookies from "@fastify/cookie";
import forms from "@fastify/formbody";
import type { Token } from "@ffleet/job";
import { bearerIn, isToken } from "@ffleet/service";
import type { FastifyReply, FastifyRequest } from "fastify";
import helmet from "helmet";
import type { App } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { sendProblem } from "../errors.ts";
import { wantsPage } from "../plain-page.ts";
import { Holders } from "./holders.ts";
import { sendLoginPage } from "./login-page.ts";
import { allows, forViewers, roleOf } from "./rules.ts";
import { Sessions } from "./sessions.ts";

type Caller = "operator" | Token;

/** Those that a link with `?token` may lead to. */
const linkedPages = ["/", "/library"];

/** Fastify's plugin would work these out again for each request. */
const addSecurityHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      "default-src": "'self'",
      "style-src": ["'self'", "'unsafe-inline'"],
      "img-src": ["'self'", "data:"],
      // hls.js begins each subtitle track as an empty data: file.
      "media-src": ["'self'", "blob:", "data:"],
      "base-uri": "'self'",
      "form-action": "'self'",
      "frame-ancestors": "'none'",
    },
  },
  // Without a referrer, a browser would send "null" as the origin of our own requests.
  referrerPolicy: { policy: "same-origin" },
  // That is for the proxy which does TLS to decide.
  strictTransportSecurity: false,
});

/** Whether a browser sent this on behalf of another origin. To cookies, another port of this host is the same site. */
function isCrossOrigin({ headers, method }: FastifyRequest): boolean {
  const site = headers["sec-fetch-site"];
  if (site === "same-origin" || site === "none") return false;
  // Following a link changes nothing, and shows the other site nothing.
  if (method === "GET" || method === "HEAD")
    return site !== undefined && headers["sec-fetch-mode"] !== "navigate";
  // Over plain HTTP, browsers send Sec-Fetch-Site only to loopback.
  return site !== undefined || headers.origin?.replace(/^https?:\/\//, "") !== headers.host;
}

function textIn(fields: unknown, name: "token" | "next"): string | undefined {
  const value: unknown = Reflect.get(Object(fields), name);
  // A token that is pasted often brings a space along, and none holds one.
  return typeof value === "string" ? value.trim() : undefined;
}

/** The page to open after a login: the path and query of this address, which can name no other site. */
function pageAt(address = "/"): string {
  const base = "http://fleet";
  if (!URL.canParse(address, base)) return "/";
  const url = new URL(address, base);
  if (url.searchParams.has("token")) url.searchParams.delete("token");
  return url.pathname.replace(/^\/*/, "/") + url.search;
}

/** Works out who calls, by a token or a browser's login, and lets them through only where the route's rule says so. */
export async function addGuard(app: App, context: ServerContext): Promise<void> {
  const { token, tokens, fleet, driver } = context;
  const holders = new Holders(context);
  const sessions = new Sessions(token);
  await app.register(cookies, { secret: token });

  /** Undefined for a text that is no live token. */
  async function callerWith(text: string | undefined): Promise<Caller | undefined> {
    return (await tokens.byText(text)) ?? (isToken(text, token) ? "operator" : undefined);
  }

  /** The pages are not for tenants, so their tokens log nobody in. */
  async function logIn(text: string | undefined, reply: FastifyReply, next: string) {
    const caller = await callerWith(text);
    if (caller !== "operator" && !caller?.viewer) return sendLoginPage(reply, next, true);
    return sessions
      .open(reply.request, reply, caller === "operator" ? undefined : caller.id)
      .redirect(next, 303);
  }

  async function loggedIn(request: FastifyRequest): Promise<Caller | undefined> {
    const session = sessions.find(request);
    return session && (session.viewerId === undefined ? "operator" : tokens.byId(session.viewerId));
  }

  app.addHook("onRequest", async (request, reply) => {
    const { url: route = "", config } = request.routeOptions;
    addSecurityHeaders(request.raw, reply.raw, () => {});
    void reply.header("cache-control", "no-store");
    if (config.access === "anyone") return;
    const bearer = await callerWith(bearerIn(request.headers));
    const linked = linkedPages.includes(route) ? textIn(request.query, "token") : undefined;
    if (!bearer && (await callerWith(linked))) return logIn(linked, reply, route);
    const caller = bearer ?? (await loggedIn(request));
    if (!caller) {
      void reply.header("www-authenticate", "Bearer");
      if (wantsPage(request))
        return sendLoginPage(
          reply,
          request.method === "GET" ? pageAt(request.url) : "/",
          linked !== undefined,
        );
      return sendProblem(
        reply,
        401,
        "UNAUTHORIZED",
        "expected Authorization: Bearer <token>, with FFLEET_TOKEN or a token that has not been revoked",
      );
    }
    if (!bearer && isCrossOrigin(request))
      return sendProblem(reply, 403, "CROSS_SITE", "a browser's login works only from the fleet's own pages");
    if (caller === "operator") return void Object.assign(request, { fleet, driver });
    if (request.is404 || allows(config.access, roleOf(caller))) return holders.admit(caller, request, reply);
    if (caller.viewer && route === "/" && wantsPage(request)) return reply.redirect("/library", 303);
    return sendProblem(reply, 403, "FORBIDDEN", `this is not open to a ${roleOf(caller)}'s token`);
  });

  await app.register(async (scope) => {
    await scope.register(forms);
    scope.post("/login", { bodyLimit: 4096, config: { access: "anyone" } }, (request, reply) =>
      logIn(textIn(request.body, "token"), reply, pageAt(textIn(request.query, "next"))),
    );
    scope.get("/session", { config: forViewers }, ({ token }) => ({
      pageCookie: sessions.pageCookie,
      isViewer: token?.viewer,
    }));
  });
}
