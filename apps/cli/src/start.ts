#!/usr/bin/env node
// The build makes `cli.js` and `shim.cjs` of this file. Each runs the bundle of its main.ts from V8's code cache, as
// compiling it would be a third of every start. From Node 22.1, `module.enableCompileCache` does much the same.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";
import envPaths from "env-paths";

const folder = join(envPaths("ffleet", { suffix: "" }).cache, "code");
const requireOutside = createRequire(import.meta.filename);
const modules = new Map<string, { exports: unknown }>();

/** By this time a script has compiled the functions that a start needs. */
const storeAfterMs = 2000;
/** Nothing else removes the code of a version that is no longer installed. */
const keepMs = 30 * 86_400_000;

/** The scripts that were not in the cache, by their files there. */
const uncached = new Map<string, Script>();

/** The cache only saves time, so a folder that cannot be used is no error. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function store(): void {
  if (uncached.size === 0) return;
  attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const [file, script] of uncached) {
      // V8 does not notice a file that is only partly written.
      writeFileSync(`${file}.${process.pid}`, script.createCachedData(), { flush: true });
      renameSync(`${file}.${process.pid}`, file);
    }
    for (const file of readdirSync(folder).map((name) => join(folder, name)))
      if (statSync(file).mtimeMs < Date.now() - keepMs) rmSync(file);
  });
  uncached.clear();
}

function compile(path: string): Script {
  const source = readFileSync(path);
  // V8 tells one source from another only by its length.
  const hash = createHash("sha1").update(`${process.version} ${process.arch}`).update(source);
  const file = join(folder, hash.digest("hex"));
  const cachedData = attempt(() => readFileSync(file));
  const wrapped = `(function (module, require, __dirname, __filename) {"use strict";${source.toString()}\n})`;
  const script = new Script(wrapped, { filename: path, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    uncached.set(file, script);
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
