import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { bundle } from "../../scripts/build.mjs";
import { shareCeph } from "./ceph.ts";
import { writeLaunchers } from "./launchers.ts";

/** Prepares what all of a run's test files share. They inherit this process's environment. */
export async function setup() {
  // Vitest calls this for each project that names it.
  if (process.env.TEST_FIXTURES) return undefined;

  // End-to-end tests run the bundled command, as users do.
  await bundle();

  const folder = mkdtempSync(join(tmpdir(), "ffleet-run-"));
  await writeLaunchers(join(folder, "bin"));
  process.env.PATH = join(folder, "bin") + delimiter + process.env.PATH;
  process.env.TEST_FIXTURES = join(folder, "fixtures");
  mkdirSync(process.env.TEST_FIXTURES);

  // Node would parse these at every start, and tests speak only to servers of their own.
  delete process.env.NODE_EXTRA_CA_CERTS;

  const ceph = await shareCeph();
  process.env.TEST_CEPH = ceph.url;

  return () => ceph.stop().finally(() => rmSync(folder, { recursive: true, force: true }));
}
