import { homedir } from "node:os";
import { resolve } from "node:path";
import { isRootName, isUrl, messageOf, normalUrl, type Root, refuse, urlProblem } from "@ffleet/job";
import * as z from "zod";
import { type Endpoint, parseRedisUrl } from "./redis-url.ts";

export function wholeNumber(min: number, max: number) {
  return z
    .string()
    .refine(
      (text) => /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max,
      `expected a whole number from ${min} to ${max}`,
    )
    .transform(Number);
}

/** No shell does this for a path that comes from .env or follows "=", as in `--out=~/episodes`. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

function toAbsolute(path: string): string {
  return resolve(expandHome(path));
}

/** A path, or a name to find on PATH. */
export const program = z.string().transform(expandHome);

export const path = z.string().transform(toAbsolute);

const root = z.string().transform((text, context): Root => {
  const [, name, path] = /^([^/\\=]+?)\s*=\s*(.*)$/s.exec(text) ?? [undefined, undefined, text];
  const reject = (message: string) => {
    refuse(context, [], message, text.includes("://") ? undefined : text);
    return z.NEVER;
  };
  if (!path || (/^\w{2,}:\/\//.test(path) && !isUrl(path)))
    return reject("expected /path, s3://bucket/prefix or https://host/path, with or without name= before it");
  const problem = isUrl(path) && urlProblem(path);
  if (problem) return reject(problem);
  const place = isUrl(path) ? normalUrl(path).replace(/\/+$/, "") : toAbsolute(path);
  if (name === undefined) return { path: place };
  if (!isRootName(name)) {
    return reject(
      "expected a name of two or more letters, digits or dashes, other than s3, http, https and file",
    );
  }
  return { name, path: place };
});

function splitList(value: unknown): unknown {
  return typeof value === "string" ? value.split(",").flatMap((item) => item.trim() || []) : value;
}

export const paths = z.preprocess(splitList, z.array(path));

export const roots = z.preprocess(splitList, z.array(root)).refine((list) => {
  const names = list.flatMap(({ name }) => name ?? []);
  return new Set(names).size === names.length;
}, "expected each root to have a name of its own");

export const redisUrl = z.string().superRefine((text, context) => {
  try {
    parseRedisUrl(text);
  } catch (error) {
    refuse(context, [], messageOf(error));
  }
});

export const endpoint = z
  .string()
  .regex(
    /^(\[[\da-f:]+\]|[\w.-]+)(:[1-9]\d{0,4})?$/i,
    'expected an address of this machine, such as "10.0.0.5:4679"',
  )
  .transform((text): Endpoint => {
    const [, host = "", port = 4679] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(text) ?? [];
    return { host, port: Number(port) };
  });

/** It must fit in an HTTP header. */
export const token = z.string().refine((text) => /^[!-~]+$/.test(text), {
  error: "expected ASCII without spaces, such as `openssl rand -hex 24` prints",
  params: { hideInput: true },
});
