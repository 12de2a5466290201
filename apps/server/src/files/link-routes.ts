import { assertInFolders, FleetError, hasCode, linkRequest, messageOf } from "@ffleet/job";
import * as z from "zod";
import { forTenants } from "../access/rules.ts";
import { answers } from "../api/schemas.ts";
import type { App } from "../app.ts";
import type { ServerContext } from "../context.ts";
import { nameStorageFailure } from "../errors.ts";
import { decryptLink, encryptLink } from "./link-cipher.ts";
import { sendVersion } from "./send-version.ts";

/** What a link to a folder opens: a ladder's playlist, or a storyboard's cues. */
const indexes = ["index.m3u8", "index.vtt"];

/** The link is the right, so a page of any origin may use it. */
const forAnyOrigin = {
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "*",
  "access-control-expose-headers": "*",
  "access-control-max-age": "7200",
  "cross-origin-resource-policy": "cross-origin",
};

const nameOf = (location: string) => location.split(/[/\\]/).at(-1) ?? "";

const noSuchFile = () => new FleetError("NOT_FOUND", "this link has no such file");

export function addLinkRoutes(app: App, context: ServerContext): void {
  const { files, tokens, settings, log } = context;

  /** The end of a link's URL. */
  async function entryOf(location: string, folders: string[] | undefined) {
    const found = await (await files.at(location, "read", folders)).find();
    if (!found) throw new FleetError("INPUT_NOT_FOUND", `${location} does not exist`);
    if (found !== "folder") return { isFolder: false, name: nameOf(location) };
    for (const name of indexes)
      if (await (await files.at(`${location}/${name}`, "read", folders)).find())
        return { isFolder: true, name };
    return { isFolder: true, name: "" };
  }

  const schema = {
    operationId: "createLink",
    summary: "Make a URL that needs no token, for a file or for all the files in a folder.",
    body: linkRequest,
    response: answers(z.object({ url: z.url(), expiresAt: z.iso.datetime() })),
  };
  const options = { config: forTenants, schema, errorHandler: nameStorageFailure };
  app.post("/v1/links", options, async ({ body, token, headers, host }) => {
    const { location, expires } = body;
    assertInFolders(location, token?.folders);
    const { isFolder, name } = await entryOf(location, token?.folders);
    const expiresAt = Math.round(Date.now() + expires * 1000);
    const encrypted = await encryptLink(context, { location, isFolder, expiresAt, token: token?.id });
    const scheme = String(headers["x-forwarded-proto"]).startsWith("https") ? "https" : "http";
    const base = settings.FFLEET_PUBLIC_URL?.replace(/\/+$/, "") ?? `${scheme}://${host}`;
    const url = `${base}/links/${encrypted}/${encodeURIComponent(name)}`;
    return { url, expiresAt: new Date(expiresAt).toISOString() };
  });

  /** The file at a path below a link. */
  async function reach([encrypted = "", ...names]: string[]) {
    const link = await decryptLink(context, encrypted);
    if (!link) throw new FleetError("FORBIDDEN", "this link is incomplete, or is not one of this server's");
    const token = link.token === undefined ? undefined : await tokens.byId(link.token);
    if (link.expiresAt <= Date.now() || link.token !== token?.id)
      throw new FleetError("FORBIDDEN", "this link has expired");
    const path = names.join("/");
    const isPlain = names.every((name) => !/^\.{0,2}$|\\/.test(name) && !name.includes("\0"));
    if (link.isFolder ? !path || !isPlain : path !== nameOf(link.location)) throw noSuchFile();
    const [location, within] = link.isFolder
      ? [`${link.location}/${path}`, [link.location]]
      : [link.location];
    const found = await files
      .at(location, "read", token?.folders, within)
      .then((file) => file.find())
      .catch((error: unknown) => {
        if (hasCode(error, "OUTSIDE_ROOTS", "ENAMETOOLONG", "ELOOP")) return undefined;
        // The cause names the location.
        log.warn({ location, cause: messageOf(error) }, "a link's file could not be read");
        throw new FleetError("STORAGE_FAILED", "this link's file cannot be read now");
      });
    if (!found || found === "folder") throw noSuchFile();
    return found;
  }

  app.route<{ Params: { "*": string }; Querystring: { download?: string } }>({
    method: ["GET", "HEAD", "OPTIONS"],
    url: "/links/*",
    config: { access: "anyone" },
    schema: { hide: true },
    errorHandler: nameStorageFailure,
    async handler({ method, params: { "*": path }, query }, reply) {
      void reply.headers(forAnyOrigin);
      if (method === "OPTIONS") return reply.status(204).send();
      return sendVersion(reply, path, await reach(path.split("/")), query.download !== undefined);
    },
  });
}
