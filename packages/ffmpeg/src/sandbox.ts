import { readdir, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { FleetError, messageOf } from "@ffleet/job";
import { execa } from "execa";
import which from "which";
import type { Installation } from "./tools.ts";

/** bubblewrap, and its arguments that are the same for every command. */
export type Sandbox = [file: string, ...args: string[]];

/** The system's programs, libraries and fonts. The rest of /usr and /etc may hold an app or its settings. */
const systemPaths = [
  ["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"],
  ["/etc/ld.so.cache", "/etc/alternatives"],
  [
    "/etc/fonts",
    "/usr/share/fonts",
    "/usr/share/fontconfig",
    "/usr/local/share/fonts",
    "/var/cache/fontconfig",
  ],
].flat();

const devices = ["/dev/null", "/dev/zero", "/dev/urandom"];

const home = "/job";

const each = (flag: string, paths: string[]) => paths.flatMap((path) => [flag, path, path]);

/** A build with libraries of its own finds them through /proc, which the sandbox lacks. */
async function ownLibraries(ffmpeg: string): Promise<string[]> {
  const folder = join(dirname(await realpath(ffmpeg)), "../lib");
  const names = await readdir(folder).catch(() => []);
  if (!names.some((name) => name.startsWith("libavcodec."))) return [];
  return [...each("--ro-bind", [folder]), "--setenv", "LD_LIBRARY_PATH", folder];
}

interface Confined {
  cwd: string;
  /** All that it sees in its working folder, by name. */
  files: Map<string, string>;
  /** The one folder that it can write to, inside `cwd`. */
  writable: string;
}

export function confine(sandbox: Sandbox, command: string[], { cwd, files, writable }: Confined): Sandbox {
  const reads = [...files].flatMap(([name, path]) => ["--ro-bind", path, join(home, name)]);
  const writes = ["--bind", join(cwd, writable), join(home, writable)];
  return [...sandbox, ...reads, ...writes, "--chdir", home, "--remount-ro", "/", "--", ...command];
}

/** Rejects with INVALID_SETTINGS unless this ffmpeg encodes inside the sandbox. `morePaths` can be read there too. */
export async function proveSandbox(
  { ffmpeg, preloads }: Pick<Installation, "ffmpeg" | "preloads">,
  morePaths: string[],
): Promise<Sandbox> {
  const refuse = (why: string) => new FleetError("INVALID_SETTINGS", why);
  const bwrap = await which("bwrap", { nothrow: true });
  if (!bwrap) throw refuse("bubblewrap (bwrap) is not on PATH");
  const libraries = preloads.ffmpeg ?? [];
  const isElsewhere = (path: string) => !systemPaths.some((folder) => path.startsWith(`${folder}/`));
  const args = [
    ["--unshare-all", "--hostname", "ffleet", "--cap-drop", "ALL", "--clearenv", "--die-with-parent"],
    // ffmpeg is then bubblewrap's own child. There is no --new-session, which would take it out of its process group.
    ["--as-pid-1"],
    each("--ro-bind-try", systemPaths),
    each("--dev-bind", devices),
    each("--ro-bind", [...morePaths, ...new Set(libraries.filter(isElsewhere).map(dirname)), ffmpeg]),
    await ownLibraries(ffmpeg),
    ["--setenv", "LD_PRELOAD", libraries.join(":")],
  ].flat();
  const trial = [ffmpeg, ..."-v error -f lavfi -i sine=d=0.01 -f null -".split(" ")];
  const { failed, stderr, shortMessage } = await execa(
    bwrap,
    [...args, "--remount-ro", "/", "--", ...trial],
    {
      stdin: "ignore",
      timeout: 20_000,
      reject: false,
    },
  );
  if (failed) throw refuse(stderr.split("\n")[0] || messageOf(shortMessage).replace(/:.*/s, ""));
  return [bwrap, ...args];
}
