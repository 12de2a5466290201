import {
  chmodSync,
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { hashOutput, Roots } from "./index.ts";
import { LocalDestination } from "./local/destination.ts";
import { openSource } from "./source.ts";
import { makeStaging } from "./staging.ts";

const recipe = { asked: "a", resolved: "a", terms: "a", legacyTerms: "a" };

function place(bytes: number) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ff-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "in"));
  const [input, path] = [join(root, "in/a.wav"), join(root, "a.m4a")];
  writeFileSync(input, "");
  truncateSync(input, bytes);
  utimesSync(input, 1e9, 1e9);
  let leases = 0;

  /** As a worker would. Tells what became of the job, and whether the input was read whole. */
  async function run({ from = input, whileEncoding = () => {} } = {}) {
    const source = await openSource(new Roots([{ path: root }]), from);
    const digest = vi.spyOn(source, "digest");
    const intent = {
      location: path,
      path,
      isFolder: false,
      sources: [source],
      recipe,
      overwrite: false,
      addedAt: 1,
    };
    const destination = new LocalDestination(intent);
    const folder = await makeStaging(path, `job.${++leases}`);
    async function make() {
      whileEncoding();
      writeFileSync(join(folder, "output"), "made");
      const hashed = await hashOutput(join(folder, "output"), {
        action: "transcode",
        contentType: "",
        warnings: [],
      });
      return destination.publish(hashed, folder, (commit) => commit());
    }
    const outcome = await destination.adopt(folder).then(
      async ({ result }) => (result ?? (await make())).action,
      ({ code }) => code,
    );
    return digest.mock.calls.length > 0 ? `${outcome}, read` : outcome;
  }

  /** One byte between the sampled blocks, and then the time is put back. */
  function edit(position = Math.floor(bytes / 8)) {
    const file = openSync(input, "r+");
    writeSync(file, "x", position);
    closeSync(file);
    utimesSync(input, 1e9, 1e9);
  }
  return { root, input, run, edit };
}

/** The file system's clock moves in steps of some milliseconds. */
const nextTick = () => new Promise((resolve) => setTimeout(resolve, 20));

test("an input is read once after each touch or move, and not on other reruns", async () => {
  const { root, input, run } = place(2 ** 20);
  expect([await run(), await run()]).toEqual(["transcode, read", "skip"]);
  utimesSync(input, 2e8, 2e8);
  expect([await run(), await run()]).toEqual(["skip, read", "skip"]);
  renameSync(join(root, "in"), join(root, "moved"));
  const from = join(root, "moved/a.wav");
  expect([await run({ from }), await run({ from })]).toEqual(["skip, read", "skip"]);
});

test("an edit that keeps the size and the time is seen", async () => {
  const { input, run, edit } = place(2 ** 20);
  await run();
  await nextTick();
  edit();
  expect(await run()).toBe("OUTPUT_EXISTS, read");
  truncateSync(input, 5);
  expect(await run()).toBe("OUTPUT_EXISTS");
});

test("an output is made again if its input may have been edited during the encode", async () => {
  const { run, edit } = place(2 ** 20);
  await nextTick();
  await run({ whileEncoding: edit });
  expect([await run(), await run()]).toEqual(["transcode, read", "skip"]);
});

test("a small output of a huge input never costs a whole read, and is made again when in doubt", async () => {
  const { input, run, edit } = place(2 ** 30 + 1);
  expect([await run(), await run()]).toEqual(["transcode", "skip"]);
  await nextTick();
  chmodSync(input, 0o600);
  expect([await run(), await run()]).toEqual(["transcode", "skip"]);
  await nextTick();
  edit(0);
  expect(await run()).toBe("OUTPUT_EXISTS");
});
