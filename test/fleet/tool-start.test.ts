import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { findInstallation, Runner } from "@ffleet/ffmpeg";
import { expect, onTestFinished, test, vi } from "vitest";
import which from "which";
import { useRig } from "../support/use-rig.ts";

const isElf = (file: string) => readFileSync(file, "latin1").startsWith("\x7fELF");
const real = which.sync("ffprobe", { all: true }).find(isElf);
const isShared = real && execFileSync("sh", ["-c", `ldd '${real}' || true`]).includes("libavformat");

test.skipIf(!isShared)(
  "a program is asked once, starts preloaded, and is asked again once replaced",
  async () => {
    const rig = useRig();
    vi.stubEnv("XDG_CACHE_HOME", rig.path("cache"));
    onTestFinished(() => void vi.unstubAllEnvs());
    const ffprobe = rig.write("bin/ffprobe", readFileSync(real), 0o755);

    const ffmpeg = rig.write("bin/ffmpeg", '#!/bin/sh\nexec ffmpeg "$@"\n', 0o755);
    const first = await findInstallation({ ffmpeg, ffprobe });
    // A script could start any program.
    expect(first.preloads).toEqual({
      ffmpeg: [],
      ffprobe: expect.arrayContaining([expect.stringContaining("libavformat")]),
    });
    const { stdout, stderr } = await new Runner(first).ffprobe(
      `-v error -f data -show_data -show_entries packet=data -i /proc/self/environ`.split(" "),
    );
    const environment = Array.from(stdout.matchAll(/^\w{8}: .{39} {2}(.*)/gm), ([, text]) => text).join("");
    expect([environment, stderr]).toEqual([
      expect.stringContaining(`LD_PRELOAD=${first.preloads.ffprobe[0]}`),
      "",
    ]);

    const [record] = readdirSync(rig.path("cache/ffleet"));
    const kept = JSON.parse(readFileSync(rig.path(`cache/ffleet/${record}`), "utf8"));
    kept.interview.preload = ["remembered"];
    rig.write(`cache/ffleet/${record}`, JSON.stringify(kept));
    expect((await findInstallation({ ffmpeg, ffprobe })).preloads.ffprobe).toEqual(["remembered"]);

    rmSync(ffprobe);
    rig.write("bin/ffprobe", readFileSync("/bin/true"), 0o755);
    await expect(findInstallation({ ffmpeg, ffprobe })).rejects.toThrow("does not seem to be ffprobe");
  },
);
