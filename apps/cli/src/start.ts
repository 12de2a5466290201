#!/usr/bin/env node
// The build makes `cli.js` and `shim.cjs` of this file. Each runs the bundle of its main.ts from V8's code cache, as
// compiling it would be a third of every start. From Node 22.1, `module.enableCompileCache` does much the same.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { cacheFolder } from "@ffleet/host/cache-folder";

const folder = attempt(() => cacheFolder("code"));
const requireOutside = createRequire(import.meta.filename);
const modules = new Map<string, { exports: unknown }>();

/** By this time a script has compiled the functions that a start needs. */
const storeAfterMs = 2000;
/** Nothing else removes the code of a version that is no longer installed. */
const keepMs = 30 * 86_400_000;

/** The scripts that were not in the cache, by their names there. */
const uncached = new Map<string, Script>();

/** The cache only saves time, so a folder that cannot be used is no error. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Each file ends in this, as V8 crashes on code that is damaged or only partly written. */
const checksum = (code: Buffer) => Buffer.from(Uint32Array.of(crc32(code)).buffer);

function recall(name: string): Buffer | undefined {
  const stored = folder ? attempt(() => readFileSync(join(folder, name))) : undefined;
  const code = stored?.subarray(0, -4);
  return code && stored?.subarray(-4).equals(checksum(code)) ? code : undefined;
}

function store(): void {
  if (!folder || uncached.size === 0) return;
  attempt(() => {
    for (const [name, script] of uncached) {
      const code = script.createCachedData();
      writeFileSync(join(folder, name), Buffer.concat([code, checksum(code)]));
    }
    for (const file of readdirSync(folder).map((name) => join(folder, name)))
      if (statSync(file).mtimeMs < Date.now() - keepMs) rmSync(file);
  });
  uncached.clear();
}

function compile(path: string): Script {
  const source = readFileSync(path);
  // V8 tells one source from another only by its length.
  const name = createHash("sha1").update(`${process.version} ${process.arch}`).update(source).digest("hex");
  const cachedData = recall(name);
  const wrapped = `(function (module, require, __dirname, __filename) {"use strict";${source.toString()}\n})`;
  const script = new Script(wrapped, { filename: path, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    uncached.set(name, script);
    setTimeout(store, storeAfterMs).unref();
  }
  return script;
}

/** The `require` of the bundle's chunks. */
function load(name: string): unknown {
  if (!name.startsWith("./")) return requireOutside(name);
  let module = modules.get(name);
  if (!module) {
    const path = join(import.meta.dirname, name);
    module = { exports: {} };
    modules.set(name, module);
    compile(path).runInThisContext()(module, load, import.meta.dirname, path);
  }
  return module.exports;
}
load.resolve = requireOutside.resolve;

process.once("exit", store);
load(import.meta.filename.replace(/^.*[\\/](\w+)\.c?js$/s, "./$1-main.cjs"));
