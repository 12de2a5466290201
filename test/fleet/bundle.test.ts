import { chownSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useRig } from "../support/use-rig.ts";

/** The workspace packages in a bundled file and in all that it imports. */
function packagesIn(file: URL): string[] {
  const text = readFileSync(file, "utf8");
  const own = [...text.matchAll(/^\/\/ (?:apps|packages)\/(\w+)\//gm)].map(([, name]) => name);
  return [
    ...own,
    ...[...text.matchAll(/^(?:import|\} from|import .* from) "(\.[^"]+)"/gm)].flatMap(([, path]) =>
      packagesIn(new URL(path, file)),
    ),
  ];
}

test("importing the SDK loads no worker, server or ffmpeg code", () => {
  const loaded = new Set(packagesIn(new URL("../../dist/sdk.js", import.meta.url)));
  expect(loaded).toEqual(new Set(["sdk", "queue", "routing", "job", "settings"]));
});

test("each library inside the bundles has its notice beside them", () => {
  const dist = new URL("../../dist/", import.meta.url);
  const notices = readFileSync(new URL("LICENSES.txt", dist), "utf8");
  for (const name of ["bullmq", "@aws-sdk/client-s3", "hls.js"])
    expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(.+\\)\\n\\n\\s*\\w`, "m"));
});

test.runIf(process.platform === "linux")(
  "the command keeps its compiled code, mends it, and runs without it",
  async () => {
    const rig = useRig();
    const version = (cache: string) => rig.cli(["--version"], { XDG_CACHE_HOME: cache });
    const works = { exitCode: 0, stdout: expect.stringMatching(/^\d/), stderr: "" };
    expect(await version(rig.path("cache"))).toMatchObject(works);
    const files = readdirSync(rig.path("cache/ffleet/code")).map((name) =>
      rig.path(`cache/ffleet/code/${name}`),
    );
    // V8 itself checks only a file's header and length.
    for (const file of files) writeFileSync(file, readFileSync(file).fill("spoilt", 256, 1024));
    expect(await version(rig.path("cache"))).toMatchObject(works);
    expect(files.filter((file) => readFileSync(file).includes("spoiltspoilt"))).toEqual([]);
    expect(await version(rig.write("not a folder", ""))).toMatchObject(works);
  },
);

test.runIf(process.platform === "linux" && process.getuid?.() === 0)(
  "the command keeps no code in another user's cache",
  async () => {
    const rig = useRig();
    const cache = rig.path("cache");
    mkdirSync(cache);
    chownSync(cache, 1234, 1234);
    expect(await rig.cli(["--version"], { XDG_CACHE_HOME: cache })).toMatchObject({ exitCode: 0 });
    expect(readdirSync(cache)).toEqual([]);
  },
);
