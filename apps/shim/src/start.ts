// Runs the bundle of main.ts from V8's code cache. The shim starts once for every command, and compiling it each time
// would be a quarter of its cost. From Node 22.1, `module.enableCompileCache` does the same.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import envPaths from "env-paths";
import { orElse } from "./or-else.ts";
import { runLocally } from "./script.ts";

const filename = join(import.meta.dirname, "shim-main.cjs");
const source = readFileSync(filename);
const cacheFile = join(envPaths("ffleet", { suffix: "" }).cache, "shim-code");

// V8 tells one source from another only by its length.
const stamp = createHash("sha1").update(source).digest();
const stored = orElse(undefined, () => readFileSync(cacheFile));
const cachedData = stored?.subarray(0, stamp.length).equals(stamp)
  ? stored.subarray(stamp.length)
  : undefined;
const script = new Script(`(function (require, __dirname) {${source.toString()}\n})`, {
  filename,
  cachedData,
});

function store(): void {
  const draft = `${cacheFile}.${process.pid}`;
  mkdirSync(dirname(cacheFile), { recursive: true });
  writeFileSync(draft, Buffer.concat([stamp, script.createCachedData()]), { flush: true });
  renameSync(draft, cacheFile);
}

// Only a run that has followed a job has compiled all that the next one needs.
if (!cachedData || script.cachedDataRejected)
  process.once("exit", (code) => code !== runLocally && orElse(undefined, store));

script.runInThisContext()(require, import.meta.dirname);
