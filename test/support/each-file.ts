import { dirname } from "node:path";
import * as fc from "fast-check";
import { vi } from "vitest";

// Property tests draw the same cases on every run. SEED=n draws others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });

// Another file may have run in this process.
vi.useRealTimers();
vi.unstubAllEnvs();

// The tests' own modules start afresh, as they register hooks. `vi.resetModules` would load all of ffleet again too.
const { evaluatedModules } = globalThis.__vitest_worker__;
const tests = dirname(import.meta.dirname).replaceAll("\\", "/");
for (const [id, module] of evaluatedModules.idToModuleMap)
  if (id.startsWith(`${tests}/`) && !id.endsWith("/each-file.ts")) evaluatedModules.invalidateModule(module);
