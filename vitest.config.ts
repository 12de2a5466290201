import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { configDefaults, defineConfig } from "vitest/config";

// These watch real processes through /proc.
const linuxOnly = ["test/cli/{run,fleet}.test.ts", "test/fleet/{chunks,faults,preemption,processes}.test.ts"];

const testsIn = (folder: string) =>
  readdirSync(join(import.meta.dirname, folder), { withFileTypes: true }).flatMap((entry): string[] => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : testsIn(path);
    return path.endsWith(".test.ts") ? [path] : [];
  });

/** A mock of a module lasts as long as its process, so a file with one gets a process of its own. */
const mocksModules = (file: string) =>
  /\bvi\.(mock|doMock)\(/.test(readFileSync(join(import.meta.dirname, file), "utf8"));

const common = {
  // Real encodes share the cores with each other, so a limit only has to catch a hang.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000, interval: 25 } },
  exclude: [...configDefaults.exclude, ...(process.platform === "linux" ? [] : linuxOnly)],
  setupFiles: "test/support/each-file.ts",
};

/** The tests in some folders. Their files share processes, each of which then loads a library only once. */
function projects(name: string, folders: string[], options = {}) {
  const files = folders.flatMap(testsIn);
  return [
    { name, include: files.filter((file) => !mocksModules(file)), isolate: false },
    { name: `${name}, with mocks`, include: files.filter(mocksModules) },
  ].map((own) => ({ test: { ...common, ...own, ...options } }));
}

export default defineConfig({
  test: {
    // Many tests mostly wait, for a lease to lapse or a paced encode to end.
    maxWorkers: Math.ceil(2.5 * availableParallelism()),
    projects: [
      ...projects("pure", ["apps", "packages"]),
      ...projects("system", ["test"], { globalSetup: "test/support/global-setup.ts" }),
    ],
  },
});
